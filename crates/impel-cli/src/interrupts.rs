//! Deleting unfinished files when the program is told to stop.

use std::fs;

use impel_export::drafts;

/// Deletes the drafts, and keeps any more from being started until `die` has ended the program.
fn clean_up(die: impl FnOnce()) {
    let drafts = drafts();
    for draft in drafts.iter() {
        let _ = fs::remove_file(draft);
    }
    die();
}

/// A shell leaves a loop only if its child died of the signal, so no exit status will do.
#[cfg(unix)]
pub fn listen() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    // A signal that the parent set to be ignored, as `nohup` does, must stay so. Asking the system
    // needs `unsafe`. Where this file cannot tell, hang-ups are left as they came.
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let ignored = mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok());
    let bit = |signal: i32| 1_u64 << (signal - 1);
    let is_heeded = |&signal: &i32| ignored.unwrap_or(bit(SIGHUP)) & bit(signal) == 0;
    let heeded = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(is_heeded);
    let Ok(mut signals) = signal_hook::iterator::Signals::new(heeded) else { return };
    std::thread::spawn(move || {
        for signal in &mut signals {
            clean_up(|| drop(signal_hook::low_level::emulate_default_handler(signal)));
        }
    });
}

#[cfg(windows)]
pub fn listen() {
    /// What Windows itself reports of a program that Ctrl-C has ended.
    const STATUS_CONTROL_C_EXIT: u32 = 0xC000_013A;
    let _ =
        ctrlc::set_handler(|| clean_up(|| std::process::exit(STATUS_CONTROL_C_EXIT.cast_signed())));
}
