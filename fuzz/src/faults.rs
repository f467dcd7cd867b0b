//! Keeps the shortest input for each place that panics, and goes on, so that one shallow fault
//! does not hide the rest.

use std::path::Path;
use std::sync::Mutex;
use std::{fs, panic};

/// The name and the message of the last panic.
static LAST: Mutex<(String, String)> = Mutex::new((String::new(), String::new()));

/// Takes the place of libFuzzer's hook, which aborts.
pub fn listen() {
    panic::set_hook(Box::new(|panic| {
        let place = panic.location().expect("a panic has a place");
        let file = Path::new(place.file()).file_stem().unwrap_or_default().display();
        // One assertion may catch several faults, which differ in their words.
        let words = panic.payload_as_str().unwrap_or_default().split('`').next().unwrap_or("");
        let words: String = words.chars().filter(char::is_ascii_alphabetic).take(24).collect();
        *LAST.lock().unwrap() = (format!("{file}-{}-{words}", place.line()), panic.to_string());
    }));
}

pub fn keep(bytes: &[u8], read: fn(&[u8])) {
    if panic::catch_unwind(|| read(bytes)).is_ok() {
        return;
    }
    let (name, message) = &*LAST.lock().unwrap();
    let path = format!("faults/{name}");
    if fs::metadata(&path).map_or(true, |known| known.len() > bytes.len() as u64) {
        fs::write(&path, bytes).and_then(|()| fs::write(path + ".txt", message)).unwrap();
    }
}
