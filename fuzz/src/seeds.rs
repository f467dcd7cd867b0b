//! Small, valid inputs to start from.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use impel_picture::{Color, Frame, Raster};
use impel_scene::{Files, Source};
use impel_stage::link;
use serde_json::json;

use crate::checks;

pub const FORMULAS: [&str; 7] = [
    "if(x < 1 and not y >= 2, id, age)",
    "noise(x, t) * mass",
    "mix(k, m(x, y), speed)",
    "-y * exp(-t / 5)",
    "2^-x**2 + 1.5e-3",
    "clamp(vx, 0, tau) / mod(x, y)",
    "1 / x",
];

pub const POINTS: [&str; 5] = [
    "name,x,y,mass,radius\n\"a, b\",1.5,2,3,0.5\nc,-3,4e1,,NA\n",
    "Towns\n\nsep=;\nlon;Y (m);z;team\nm;m;m;\n1.234,5;2,5;(3);g\nTotal;1;2;\nSource: a survey\n",
    "# x y vx vy\n1 2 3 4\n5  6 7 8\n",
    "| lon | x | y | name |\n|---|---|---|---|\n| 1 | 1 234 | −3 | =\"a\" |\n| 2 | 1 | 2 | a |\n",
    "x\0\t\0y\0\n\x001\0\t\x002\0",
];

pub const LEVELS: [&str; 3] =
    ["1,2,3\n4,5,6\n", "Heights\n;a;b\nr;1,5;2\ns;3;-4e2\n", "# numpy\n1.0e+00 2\n3 4\n"];

pub const EDGES: [&str; 5] = [
    "source,target\nq,\"r é\"\nr,q\nlone,\n",
    "# SNAP\n0\t1\n1\t2.0\n",
    "u v {'weight': 1}\nv w {}\n",
    ",from,target,weight\n0,u,v,1\n1,V,w,2\n",
    ",u,v\nu,0,1\nv,1,0\n",
];

pub const GRAPHS: [&str; 4] = [
    r#"{"nodes":[{"id":"u","team":1},{"id":2,"label":"v"}],"links":[{"source":"u","from":0,"target":2}]}"#,
    r#"{"elements":{"nodes":[{"data":{"id":"u"}},{"data":{"id":[0,1]}}],"edges":[{"data":{"source":"u","target":[0,1]}}]}}"#,
    "// d3\n{\"nodes\":[\"u\",{\"name\":\"v\",\"w\":NaN},],/* */\"links\":[{\"source\":{\"index\":0},\"target\":1}]}",
    r#"[["u","v"],["v",3.0]]"#,
];

pub const MAPS: [&str; 2] =
    ["..###\n.#..#\n#.#..\n", "type octile\r\nheight 2\r\nwidth 4\r\nmap\r\n.@T.\r\nG..W\r\n"];

pub const DRAWINGS: [&str; 4] = [
    "<svg viewBox='1 2 30 40'><path d='M0 0h9v9L1 2C1 2 3 4 5 6q1 1 2 0a1 2 30 0 1 3 9z' fill='red'/></svg>",
    "<!DOCTYPE svg [<!ENTITY e '9'>]><svg><defs><symbol id='a' viewBox='0 0 2 2'><circle r='&e;'/></symbol></defs><use href='#a' x='1' width='5' height='5'/></svg>",
    "<svg xmlns='http://www.w3.org/2000/svg' width='9cm' height='50%'><style>g > .k, #b { fill: none; stroke: url(#a) }</style><pattern id='a'/><g transform='rotate(9 1 1) matrix(1 0 0 2 3 4)'><rect class='k' width='2' height='3' rx='1'/><ellipse id='b' rx='2em' ry='1'/></g></svg>",
    "<svg><svg x='1' width='4' height='4' viewBox='0 0 8 8'><polygon points='0,0 1,0 1,1' style='opacity:0.5'/></svg><line x2='5' stroke='red' stroke-width='2'/><polyline points='0 0 1 1'/><text>a</text></svg>",
];

pub const SCALES: [&str; 3] = [
    "! a.scl\nA scale\n 3\n!\n 701.955 fifth\n 7/4\n 2\n",
    "\r\n4\r\n7\\12\r\n350,5 cents\r\n-1.5e2\r\n1,200.0\r\nProse.\r\n",
    "1\n2/1",
];

/// It has the names that the mutator uses.
const SANDBOX: &str = r#"[world]
seed = 1
[[body]]
name = "a"
max_speed = 5
radius = 0.5
[[body]]
name = "b"
position = [1, 2]
velocity = [0, -200]
max_speed = 500
[[body]]
name = "c"
position = [3, 1]
max_speed = 5
max_force = 9
[[spawn]]
kind = "grid"
name = "s"
group = "g"
columns = 2
rows = 2
max_speed = 5
radius = 0.6
collide = true
[[spring]]
a = "a"
b = "c"
stiffness = 9
[[wall]]
center = [1, -3]
radius = 2
[[emitter]]
name = "e"
every = 0.01
max_speed = 5
[sound]
speeds = [1, 9]
"#;

/// What is added to the sandbox, for the tables that make a scene change.
const LOGIC: &str = r##"tempo = 600
[[sound.drone]]
pitch = "60 + k"
[[sound.group]]
on = "g"
pitch = "60 - mass"
[values]
k = 1
[[grid]]
name = "m"
min = [-9, -9]
max = [9, 9]
cell = 3
laid_by = "g"
diffusion = 1
[[force]]
kind = "form"
name = "f"
on = "g"
text = "a"
[[force]]
kind = "species"
groups = ["g", "a"]
radius = 3
strength = 1
[[measure]]
name = "n"
kind = "mean"
value = "m + speed"
[[measure]]
name = "o"
kind = "impulse"
wall = 0
[[track]]
set = "force.f.scale"
keys = [[0, 1], ["1 beat", 2, "smooth"]]
loop = true
[[track]]
set = "wall[0].position"
formula = ["k * t", "n"]
[[track]]
set = "body.a.color"
keys = [[0, "red"], [1, "#00f"]]
[[rule]]
when = "hit"
body = "g"
add = { k = 1 }
leave = "g"
join = "h"
[[rule]]
when = "time"
every = 0.01
body = "b"
after = 0.02
change = { velocity = ["k", 1] }
emit = { emitter = "e", count = 2 }
[[rule]]
when = "test"
body = "e"
test = "age > 0.01"
remove = "body"
[[rule]]
when = "key"
set = { "spring[0].stiffness" = "k", "view.zoom" = 2, "track[0].enabled" = false }
[view]
color_by = "x"
[[view.plot]]
lines = ["n"]
[[view.plot]]
histogram = "speed"
[[view.text]]
text = "{k:1}"
"##;

pub fn of(texts: &[&str]) -> Vec<Vec<u8>> {
    texts.iter().map(|text| text.as_bytes().to_vec()).collect()
}

pub fn files() -> Files {
    let texts = [
        ("p.csv", POINTS[1]),
        ("e.csv", EDGES[0]),
        ("g.json", GRAPHS[0]),
        ("d.svg", DRAWINGS[0]),
        ("s.scl", SCALES[0]),
    ];
    let files = Files::new().with("s.wav", recording(1, 2));
    texts.into_iter().fold(files, |files, (name, text)| files.with(name, text.as_bytes()))
}

/// A built-in scene with no comments, and with few bodies.
fn shrunk(name: &str) -> String {
    let source = impel_stage::builtin(name).unwrap();
    let line = |line: &str| match line.split(" #").next().unwrap_or("").trim_end() {
        line if line.is_empty() || line.starts_with(['#']) || line.starts_with("desc") => None,
        line => Some(match line.split_once(" = ") {
            Some((key @ ("count" | "columns" | "rows"), _)) if name != "pong" => {
                format!("{key} = 4\n")
            }
            Some(("pin", _)) => "pin = [0]\n".into(),
            _ => format!("{line}\n"),
        }),
    };
    source.text().lines().filter_map(line).collect()
}

pub fn scripts() -> Vec<Vec<u8>> {
    let is_scripted = |text: &Vec<u8>| text.windows(8).any(|word| word == b"[[rule]]");
    scenes().into_iter().filter(is_scripted).collect()
}

pub fn pictures() -> Vec<Vec<u8>> {
    let mut bytes = Vec::new();
    Raster::of(&Frame::new([3, 2], Color::hex(0x4080c0))).write_png("", "", &mut bytes).unwrap();
    vec![bytes]
}

pub fn scenes() -> Vec<Vec<u8>> {
    let solid = SANDBOX.replace("seed = 1", "dimensions = 3").replace(", ", ", 0, ");
    let solid = solid.replace("[1, 0, 9]", "[1, 9]");
    let mut texts = vec![solid];
    for text in [SANDBOX.to_owned(), [SANDBOX, LOGIC].concat()] {
        let mut stage = checks::stage(&Source::new("s", &*text)).unwrap();
        checks::performs(&mut stage, 3);
        texts.extend([text, stage.save().unwrap()]);
    }
    texts.extend(impel_stage::gallery().map(shrunk));
    texts.into_iter().map(String::into_bytes).collect()
}

pub fn replays() -> Vec<Vec<u8>> {
    let input = r#"{"step":0,"kind":"resize","size":[800,600]}
{"step":0,"kind":"key","key":"space","down":true}
{"step":0,"kind":"pointer","action":"press","at":[2,7],"reach":1}
{"step":1,"kind":"pointer","action":"move","at":[4,5],"reach":1}
{"step":1,"kind":"pointer","action":"release","at":[4,5],"reach":1}
{"step":1,"kind":"key","key":"z","down":true,"command":true}
{"step":1,"kind":"key","key":"2","down":true,"shift":false}
{"step":2,"kind":"hold","body":1,"at":[1,2,3]}
{"step":2,"kind":"edit","at":0,"remove":0,"insert":"format = 1\n"}
{"step":3,"kind":"place","body":0,"at":[4,5,6]}
{"step":3,"kind":"let_go","body":1}
{"step":4,"kind":"hash","hash":"0123456789abcdef"}
{"step":5,"kind":"end"}
"#;
    let opening = r#"{"impel_replay":1,"release":"0.1.0"}
{"kind":"file","name":"p.csv","base64":"eCx5CjEsMgo="}"#;
    let toys = ["soundrop", "instrument", "pong", "harp", "breakout"].map(shrunk);
    let replay = |text| format!("{opening}\n{}\n{input}", json!({ "kind": "scene", "text": text }));
    let scenes = toys.iter().map(String::as_str).chain([SANDBOX]);
    let stored = [
        &include_bytes!("../../compatibility/format-1/soundrop-strip.replay")[..],
        include_bytes!("../../compatibility/format-2/fingers.replay"),
    ];
    scenes.map(|text| replay(text).into()).chain(stored.map(Vec::from)).collect()
}

pub fn snapshots() -> Vec<Vec<u8>> {
    let stored = [
        &include_bytes!("../../compatibility/snapshot-1/flat.snapshot")[..],
        include_bytes!("../../compatibility/snapshot-1/solid.snapshot"),
    ];
    let of_scene = |text: Vec<u8>| {
        let source = Source::new("s", String::from_utf8(text).ok()?).with_files(files());
        let mut scene = checks::load(&source)?;
        scene.step().ok()?;
        scene.world().get::<2>()?.snapshot().ok()
    };
    stored.map(Vec::from).into_iter().chain(scenes().into_iter().filter_map(of_scene)).collect()
}

pub fn links() -> Vec<Vec<u8>> {
    let files = Files::new().with("p.csv", POINTS[0].as_bytes());
    let source = Source::new("s", "spawn = [{ kind = 'points', file = 'p.csv' }]");
    let fragment = link::write(&source.with_files(files)).unwrap();
    let stream = BASE64_URL_SAFE_NO_PAD.decode(&fragment["v1.".len()..]).unwrap();
    let fields = miniz_oxide::inflate::decompress_to_vec_zlib(&stream).unwrap();
    vec![fields, fragment.into(), "pong".into()]
}

pub fn recordings() -> Vec<Vec<u8>> {
    [(1, 1), (1, 2), (1, 3), (3, 4), (3, 8), (0xfffe, 4)].map(|(e, w)| recording(e, w)).into()
}

/// Two channels at 8 kHz, with `width` bytes to a sample.
fn recording(encoding: u16, width: u16) -> Vec<u8> {
    let format = [encoding, 2, 8000, 0, 0, 0, 2 * width, 8 * width, 22, 0, 0, 0, 1];
    let format = format.map(u16::to_le_bytes);
    let samples: Vec<u8> = (0..96).map(|index| 40 + index % 23).collect();
    [b"RIFF\0\0\0\0WAVEfmt \x1a\0\0\0", format.as_flattened(), b"data\x60\0\0\0", &samples].concat()
}
