//! One libFuzzer program for every reader. The variable `READER` picks one; see the script `run`.

#![no_main]

mod checks;
mod faults;
mod mutate;
mod readers;
mod seeds;

use std::fs;
use std::sync::LazyLock;

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use readers::{READERS, Reader};

static READER: LazyLock<&Reader> = LazyLock::new(|| {
    let name = std::env::var("READER").unwrap_or_default();
    READERS.iter().find(|reader| reader.name == name).unwrap_or_else(|| {
        eprintln!("the readers are: {}", READERS.map(|reader| reader.name).join(", "));
        std::process::exit(2)
    })
});

/// Writes the seeds and the dictionary into the working folder, before libFuzzer reads them.
fn prepare(reader: &Reader) -> std::io::Result<()> {
    ["corpus", "faults"].into_iter().try_for_each(fs::create_dir_all)?;
    for (index, seed) in (reader.seeds)().iter().enumerate() {
        fs::write(format!("corpus/seed-{index}"), seed)?;
    }
    let escaped = |word: &str| word.bytes().map(|b| format!("\\x{b:02x}")).collect::<String>();
    let words = reader.words.split(' ').map(|word| format!("\"{}\"\n", escaped(word)));
    fs::write("words", words.collect::<String>())
}

fuzz_target!(
    init: {
        prepare(*READER).expect("the working folder must be writable");
        faults::listen();
    },
    |bytes: &[u8]| faults::keep(bytes, READER.read)
);

fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    let text = str::from_utf8(&bytes[..size]).ok();
    match text.and_then(|text| mutate::text(text, matches!(READER.name, "scene" | "logic"), seed)) {
        Some(text) if text.len() <= most => {
            bytes[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        _ => libfuzzer_sys::fuzzer_mutate(bytes, size, most),
    }
});
