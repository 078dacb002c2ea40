//! Telling Tiled's formats apart, and which parts of its XML the game uses.

/// Whether a text is XML, or one of the other formats in which Tiled writes a map.
pub fn is_from_tiled(text: &str) -> bool {
    text.trim_start().starts_with('<') || export_format(text).is_some()
}

/// The name of a text's format, if it is one that Tiled writes and the game does not read.
pub fn export_format(text: &str) -> Option<&'static str> {
    let formats = [("{", "JSON"), ("return {", "Lua"), ("(function(", "JavaScript")];
    let format = formats.into_iter().find(|(opening, _)| text.trim_start().starts_with(opening));
    format.map(|(_, name)| name)
}

/// The attributes of an element that `tiled` is given, or `None` if it is not given the element.
pub fn used_attributes(parent: &str, element: &str) -> Option<&'static str> {
    Some(match (parent, element) {
        ("", "map") => "version orientation width height tilewidth tileheight infinite",
        ("" | "map" | "template", "tileset") => {
            "firstgid source tilewidth tileheight tilecount columns objectalignment"
        }
        ("tileset", "tileoffset") => "x y",
        ("tileset", "tile") => "id type class width height",
        ("tile", "image") => "source width height",
        ("map" | "group", "layer" | "objectgroup" | "group") => {
            "id name type class width height offsetx offsety"
        }
        ("objectgroup" | "template", "object") => {
            "id name type class gid template x y width height rotation"
        }
        ("object", "polygon" | "polyline") => "points",
        // Without its type, every property is text, which cannot be malformed.
        ("properties", "property") => "name value",
        ("", "template")
        | ("object", "ellipse" | "capsule" | "point")
        | ("tile" | "object", "properties") => "",
        _ => return None,
    })
}
