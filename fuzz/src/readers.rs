//! Each reader: how bytes reach it, what it starts from, and the words that it knows.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use impel::Snapshot;
use impel::params::Value;
use impel_scene::{Files, Source};
use impel_sound::{Instrument, Note, Sample};
use impel_stage::link;
use xxhash_rust::xxh64::xxh64;

use crate::{checks, seeds};

pub struct Reader {
    pub name: &'static str,
    pub read: fn(&[u8]),
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// The dictionary, divided by spaces.
    pub words: &'static str,
}

pub const READERS: [Reader; 15] = [
    Reader {
        name: "scene",
        read: scene,
        seeds: seeds::scenes,
        words: "[[ ]] ''' \"\"\" \\u0000 \r\n ``` [meta] [state] [state.engine] between nearest \
                true false deg 1979-05-27 0x7f \u{feff} é",
    },
    Reader {
        name: "logic",
        read: scene,
        seeds: seeds::scripts,
        words: "values. world. bounds. body.b. spawn.s. spring[0]. wall[0]. emitter.e. force.f. grid.m. \
                view. sound. rule[0]. position velocity angle radius mass rate cell enabled .x [1] bars \
                impact pointer_x beat 1/0 mirror step both other true false { } é",
    },
    Reader {
        name: "levels",
        read: |bytes| {
            with_file("grid = [{ name = 'm', min = [0, 0], max = [3, 2], table = 'f' }]", bytes)
        },
        seeds: || seeds::of(&seeds::LEVELS),
        words: ", ; \t | \" # sep=; NaN 1,234 (3) − 1e38 \r \u{feff} é",
    },
    Reader {
        name: "picture",
        read: |bytes| {
            with_file(
                "grid = [{ name = 'm', min = [0, 0], max = [3, 2], cell = 1, picture = 'f' }]",
                bytes,
            )
        },
        seeds: seeds::pictures,
        words: "IHDR PLTE tRNS IDAT IEND acTL fcTL \0\0\0\x01 \x10\0 \x01\x03",
    },
    Reader {
        name: "formula",
        read: formula,
        seeds: || seeds::of(&seeds::FORMULAS),
        words: "+ - * / ^ ** ( ) , x y z vx vy vz t pi tau e abs( acos( asin( atan( atan2( cbrt( \
                ceil( clamp( cos( cosh( exp( floor( hypot( ln( log( log2( log10( max( min( mod( \
                pow( round( sign( sin( sinh( smoothstep( sqrt( step( tan( tanh( é (((((((( if( mix( \
                noise( < <= == != and or not id mass radius speed age k m m(",
    },
    Reader {
        name: "points",
        read: |bytes| {
            with_file("spawn = [{ kind = 'points', file = 'f' }]", bytes);
            let fields = "fields = { x = 'lon', group = 'team' }, decimal = 'comma'";
            let spawn =
                format!("spawn = [{{ kind = 'points', name = 'p', file = 'f', {fields} }}]");
            with_file(&format!("world.dimensions = 3\n{spawn}"), bytes);
        },
        seeds: || seeds::of(&seeds::POINTS),
        words: "x y z vx vy vz mass radius name lon team , ; \t | \" =\" # % sep=; Total NaN n/a \
                1,234 (3) − １ \r \u{feff} \u{200b} \u{a0} ``` --- (m) p/0 é",
    },
    Reader {
        name: "edges",
        read: graph,
        seeds: || seeds::of(&seeds::EDGES),
        words: "source target from to node1 node2 , ; \t | \" # % {} Total .0 e\u{301} é ａ \r",
    },
    Reader {
        name: "graph",
        read: graph,
        seeds: || seeds::of(&seeds::GRAPHS),
        words: "\"nodes\": \"links\": \"edges\": \"elements\": \"graph\": \"data\": \"id\": \"key\": \
                \"attributes\": \"name\": \"label\": \"team\": \"source\": \"target\": \"index\": \
                \"adjacency\": {} [] [[[[[[[[ null true NaN -Infinity // /* */ \\ud800 \\u0000 é",
    },
    Reader {
        name: "svg",
        read: |bytes| with_file("wall = [{ svg = 'f' }]\nbody = [{ velocity = [99, -99] }]", bytes),
        seeds: || seeds::of(&seeds::DRAWINGS),
        words: "<g> </g> <svg> </svg> <switch> </switch> <a> </a> <text/> href='#a' id='a' \
                viewBox='0,0,1,1' transform='scale(9)' transform-origin='9%' stroke-width='9' \
                stroke='red' stroke-dasharray='1' fill='url(#a)' font-size='9em' rx='1' \
                style='' display:none !important inherit matrix( skewX( rotate( % em mm &e; \
                &#0; <![CDATA[ ]]> <!-- --> A1,1,0,1,1,2,2 T1,1 S1,1,2,2 z :first-child é",
    },
    Reader {
        name: "map",
        read: |bytes| {
            let scene = "wall = [{ map = 'f' }]\nbody = [{ radius = 0.3, max_speed = 9 }]\n\
                         force = [{ kind = 'navigate', target = [2.5, -1.5] }]";
            with_file(scene, bytes)
        },
        seeds: || seeds::of(&seeds::MAPS),
        words: "type octile height width map # . @ T #### .... 0 4097 é",
    },
    Reader {
        name: "replay",
        read: replay,
        seeds: seeds::replays,
        words: "move press release double_click leave space enter tab escape delete up down left \
                right pointer key resize hold place let_go edit hash end file true false null é",
    },
    Reader {
        name: "link",
        read: share_link,
        seeds: seeds::links,
        words: "v1. v2. flock \0\0\0\0 \x01\0\0\0 \x01\x04\0\0 é",
    },
    Reader {
        name: "snapshot",
        read: snapshot,
        seeds: seeds::snapshots,
        words: "\0\0\0\0 \x01\0\0\0 \x7f\x7f value id name lifetime rail between nearest",
    },
    Reader {
        name: "scala",
        read: scala,
        seeds: || seeds::of(&seeds::SCALES),
        words: "! / \\ . , − e9 c ¢ cents 2/1 1200.0 1,200 \r \u{feff} \u{1a} : é",
    },
    Reader {
        name: "wav",
        read: wav,
        seeds: seeds::recordings,
        words: "RIFF RF64 WAVE fmt data LIST \0\0\0\0 \x01\0 \x03\0 \x7f\x7f",
    },
];

fn scene(bytes: &[u8]) {
    let Ok(source) = Source::from_bytes("scene.toml", bytes) else { return };
    let source = source.with_files(seeds::files());
    if checks::load(&source).is_none() {
        return;
    }
    checks::resumes(&source);
    let Some(mut stage) = checks::stage(&source) else { return };
    checks::performs(&mut stage, 2);
    // A live edit: some one line is deleted.
    let mut lines: Vec<&str> = stage.source().text().lines().collect();
    lines.remove(bytes.len() % lines.len());
    let edited = source.with_text(lines.join("\n"));
    if checks::load(&edited).is_some() && stage.edit(edited.text()).is_ok() {
        checks::performs(&mut stage, 1);
    }
}

fn formula(bytes: &[u8]) {
    let formula = Value::from(&*String::from_utf8_lossy(bytes));
    let text = format!(
        "body = [{{ position = [2, -3], velocity = [0, 1], max_speed = 9 }}]
        values.k = 2
        grid = [{{ name = 'm', min = [0, 0], max = [3, 2], table = [[1, 2]] }}]
        force = [{{ kind = 'field', x = {formula}, y = 0 }}, {{ kind = 'climb', height = {formula} }}]"
    );
    checks::resumes(&Source::new("scene.toml", text));
}

fn with_file(scene: &str, bytes: &[u8]) {
    checks::resumes(&Source::new("scene.toml", scene).with_files(Files::new().with("f", bytes)));
}

fn graph(bytes: &[u8]) {
    let fields = ["", ", fields = { source = 'from', name = 'label', group = 'team' }"];
    let spawn =
        format!("kind = 'graph', file = 'f', spring.stiffness = 1{}", fields[bytes.len() % 2]);
    with_file(&format!("spawn = [{{ {spawn} }}]"), bytes);
}

/// What was played can be recorded and played again, with no drift.
fn replay(bytes: &[u8]) {
    let Ok(source) = Source::from_bytes("a.replay", bytes) else { return };
    let Some(mut stage) = checks::stage(&source) else { return };
    checks::performs(&mut stage, 6);
    let again = impel_stage::Stage::new(&Source::new("b.replay", stage.replay()));
    let mut again = again.unwrap_or_else(|error| panic!("not replayed: {error}"));
    while again.is_replaying() && again.step().is_ok() {}
    assert!(again.drift().is_none(), "drifted");
}

/// The bytes are tried as a fragment, and as what a fragment holds under its checksum.
fn share_link(bytes: &[u8]) {
    let stored = miniz_oxide::deflate::compress_to_vec_zlib(bytes, 0);
    let wrapped = format!("v1.{}", BASE64_URL_SAFE_NO_PAD.encode(stored));
    for fragment in [&*String::from_utf8_lossy(bytes), &wrapped] {
        let Ok(source) = link::read(fragment) else { continue };
        let again = link::read(&link::write(&source).unwrap()).unwrap();
        assert!(link::is_same(&source, &again), "another scene");
        checks::load(&source);
    }
}

/// The bytes are tried as they are, and with their checksum made right.
fn snapshot(bytes: &[u8]) {
    let sealed = &bytes[..bytes.len().saturating_sub(8)];
    let mended = [sealed, &xxh64(sealed, 0).to_le_bytes()].concat();
    assert!(Snapshot::open(bytes).is_err() || bytes == mended, "a wrong checksum was let through");
    match Snapshot::open(&mended) {
        Ok(snapshot) if snapshot.dimensions() == 2 => checks::restores::<2>(&snapshot),
        Ok(snapshot) => checks::restores::<3>(&snapshot),
        Err(_) => {}
    }
}

fn scala(bytes: &[u8]) {
    let text = "sound = { scala = 'f', speeds = [0, 9], octaves = 10 }
        wall = [{ points = [[-9, 0], [9, 0]] }]
        body = [{ position = [0, 0.01], velocity = [0, -1] }, { position = [1, 0.01], velocity = [0, -9] }]";
    let source = Source::new("scene.toml", text).with_files(Files::new().with("f", bytes));
    match impel_stage::Stage::new(&source) {
        Ok(mut stage) => {
            stage.step().unwrap();
            assert!(stage.notes().iter().all(|note| note.pitch.is_finite()), "no pitch");
            checks::sounds(stage.notes().to_vec());
        }
        Err(error) => assert!(error.place().is_some(), "no place: {error}"),
    }
}

fn wav(bytes: &[u8]) {
    let Ok(sample) = Sample::from_wav(bytes, 60.0) else { return };
    let instrument = Instrument::Sample(sample.into());
    checks::sounds(
        [0.0, 60.0, 127.0].map(|pitch| Note::new(0.0, pitch, instrument.clone())).into(),
    );
}
