//! Puts a page together twice: as static files, and as one file. Neither holds a time or a path.

use std::io::Write;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};

use crate::bundle::Bundle;
use crate::{Page, read, resolve};

/// The name and the bytes of each file. The page in one file is `name.html`.
pub fn files(page: &Page, name: &str, module: &Path) -> Vec<(String, Vec<u8>)> {
    let canonical = |path: &Path| path.canonicalize().expect("a substitute and its original exist");
    let substitutes = page.substitutes.iter().map(|(old, new)| (canonical(old), canonical(new)));
    let substitutes: Vec<_> = substitutes.collect();
    let (mut document, mut style, mut script) = (String::new(), String::new(), None);
    for line in read(&page.html).lines() {
        let reference = attribute(line, "href").or(attribute(line, "src"));
        let path = || resolve(&page.html, reference.expect("a script or a style names its file"));
        if line.contains("rel=\"stylesheet\"") {
            style += &read(&path());
        } else if line.contains("<script") {
            let earlier = script.replace(Bundle::of(&path(), &substitutes));
            assert!(earlier.is_none(), "{:?} has more than one script", page.html);
        } else if let Some(image) = reference.filter(|name| name.ends_with(".svg")) {
            document += &line.replace(image, &data_url("image/svg+xml", read(&path()).as_bytes()));
            document.push('\n');
        } else {
            document.extend([line, "\n"]);
        }
    }
    let script = script.unwrap_or_else(|| panic!("{:?} has no script", page.html));
    style += &read(&resolve(&page.html, "frog/player/door.css"));
    let worker = Bundle::of(&resolve(&page.html, "frog/player/worker.js"), &[]);
    let module = gzip(&std::fs::read(module).expect("the player has been compiled"));

    // The script finds the worker and the module through these two elements.
    let assemble = |sources: [&str; 3], module: &str, style: &str, script: &str| {
        let [scripts, styles, modules] = sources;
        let head = format!(
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; \
             script-src {scripts} 'wasm-unsafe-eval'; style-src {styles}; img-src data:; \
             worker-src blob:; connect-src {modules} ws: wss:; base-uri 'none'; form-action 'none'\" />\n\
             <meta name=\"referrer\" content=\"no-referrer\" />\n{style}\n</head>"
        );
        let foot = format!(
            "<script id=\"player-worker\" type=\"text/plain\">{}</script>\n\
             <data id=\"player-module\" value=\"{module}\"></data>\n{script}\n</body>",
            inline(&worker)
        );
        document.replacen("</body>", &foot, 1).replacen("</head>", &head, 1).into_bytes()
    };
    let index = assemble(
        ["'self'"; 3],
        "player.bin",
        "<link rel=\"stylesheet\" href=\"player.css\" />",
        "<script src=\"player.js\"></script>",
    );
    let single = assemble(
        [&hash_source(&script), &hash_source(&style), "data:"],
        &data_url("application/gzip", &module),
        &format!("<style>{}</style>", inline(&style)),
        &format!("<script>{}</script>", inline(&script)),
    );
    vec![
        ("index.html".into(), index),
        ("player.css".into(), style.into()),
        ("player.js".into(), script.into()),
        // Under the name `.gz`, some servers would have the browser unpack it first.
        ("player.bin".into(), module),
        (format!("{name}.html"), single),
    ]
}

fn attribute<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    line.split_once(&format!(" {name}=\""))?.1.split('"').next()
}

/// Text that can stand inside its element.
fn inline(text: &str) -> &str {
    for end in ["</script", "</style", "<!--"] {
        assert!(
            !text.to_lowercase().contains(end),
            "a script or a style holds {end}; split that up"
        );
    }
    text
}

/// What a content security policy calls an inline script or style.
fn hash_source(text: &str) -> String {
    format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(text)))
}

fn data_url(kind: &str, bytes: &[u8]) -> String {
    format!("data:{kind};base64,{}", BASE64_STANDARD.encode(bytes))
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("memory can be written")
}
