//! Joins JavaScript modules into one classic script, which also runs from a `file:` address.
//!
//! It reads the part of the syntax that the pages use, and refuses the rest. At the start of a line
//! there may be `import { a, b as c } from`, `import * as a from`, and `export` before a `function`,
//! a `class` or one `const`.

use std::path::{Path, PathBuf};

use crate::{read, resolve};

pub struct Bundle<'a> {
    substitutes: &'a [(PathBuf, PathBuf)],
    /// Each module after those that it imports. Its index names it in the script.
    done: Vec<PathBuf>,
    /// The modules whose imports are being added.
    open: Vec<PathBuf>,
    script: String,
}

impl<'a> Bundle<'a> {
    /// The module `entry` with all that it imports. All paths are canonical.
    pub fn of(entry: &Path, substitutes: &'a [(PathBuf, PathBuf)]) -> String {
        let (done, open, script) = Default::default();
        let mut bundle = Self { substitutes, done, open, script };
        bundle.add(entry);
        format!("(() => {{\n\"use strict\";\n{}}})();\n", bundle.script)
    }

    fn add(&mut self, path: &Path) -> usize {
        let substitute = self.substitutes.iter().find(|(original, _)| original == path);
        let path = substitute.map_or(path, |(_, substitute)| substitute).to_owned();
        if let Some(index) = self.done.iter().position(|done| *done == path) {
            return index;
        }
        assert!(!self.open.contains(&path), "{path:?} imports itself, through other modules");
        self.open.push(path.clone());
        let (source, mut body, mut exports) = (read(&path), String::new(), Vec::new());
        let mut lines = source.split_inclusive('\n');
        while let Some(line) = lines.next() {
            let refuse = || panic!("{path:?} has a statement that cannot be bundled: {line}");
            if let Some(start) = line.strip_prefix("import ") {
                let mut statement = start.to_owned();
                while !statement.contains(';') {
                    statement += lines.next().unwrap_or(";");
                }
                let Some((names, reference)) = import(&statement) else { refuse() };
                let index = self.add(&resolve(&path, reference));
                body += &format!("const {names} = module{index};\n");
            } else if let Some(declaration) = line.strip_prefix("export ") {
                let Some(name) = declared(declaration) else { refuse() };
                exports.push(name);
                body += declaration;
            } else {
                body += line;
            }
        }
        let (index, exports) = (self.done.len(), exports.join(", "));
        self.script +=
            &format!("const module{index} = (() => {{\n{body}\nreturn {{ {exports} }};\n}})();\n");
        self.done.extend(self.open.pop());
        index
    }
}

/// What an import binds, as the left side of a `const`, and the file that it names.
fn import(statement: &str) -> Option<(String, &str)> {
    let (names, rest) = statement.split_once(" from \"")?;
    let names = match names.strip_prefix("* as ") {
        Some(name) => name.into(),
        None => names.starts_with('{').then(|| names.replace(" as ", ": "))?,
    };
    Some((names, rest.trim_end().strip_suffix("\";")?))
}

/// The name in a declaration.
fn declared(declaration: &str) -> Option<&str> {
    let keywords = ["function ", "function* ", "async function ", "class ", "const "];
    let rest = keywords.iter().find_map(|keyword| declaration.strip_prefix(keyword))?;
    let name = rest.split(|c: char| !c.is_alphanumeric() && !"_$".contains(c)).next();
    name.filter(|name| !name.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn statements_are_translated_or_refused() {
        let imported = |statement| import(statement).map(|(names, file)| format!("{names}={file}"));
        assert_eq!(
            imported("{\n a,\n b as c } from \"./x.js\";\n").unwrap(),
            "{\n a,\n b: c }=./x.js"
        );
        assert_eq!(imported("* as all from \"y.js\";").unwrap(), "all=y.js");
        assert_eq!([imported("thing from \"y.js\";"), imported("\"y.js\";")], [None, None]);
        assert_eq!(declared("async function run_1() {"), Some("run_1"));
        assert_eq!(["default 1;", "let a;", "const { a } = b;", "{ a };"].map(declared), [None; 4]);
    }
}
