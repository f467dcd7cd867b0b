//! Exit statuses, and that no failure costs the user a file.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::Folder;

#[test]
fn bad_usage_and_input_exit_with_2() {
    let folder = Folder::with_scene("[[body]]\nmas = 2\n");
    folder.write("good.toml", "spawn = [{ kind = 'points', file = 'p.csv' }]");
    folder.write("p.csv", "x,y\n1,2\n");
    for (arguments, word) in [
        ("run scene.toml", "scene.toml:2:1"),
        ("run p.csv", "not a scene"),
        ("run absent.toml", "absent.toml"),
        ("run grahp", "did you mean `graph`"),
        ("good.toml", "needs a command"),
        ("run good", "did you mean `good.toml`"),
        ("run good.toml --steps 1 --seconds 1", "--seconds"),
        ("run good.toml --seconds -1", "0 or more"),
        ("run good.toml --every 0", "--every"),
        ("run good.toml --set world.sed=1", "did you mean `seed`"),
        ("run good.toml -o out.gif", "impel render"),
        ("run good.toml -o absent/out.csv", "no such folder"),
        ("run good.toml -o p.csv", "is an input"),
        ("run good.toml --events good.toml", "is an input"),
        ("run good.toml -o a.csv --totals ./a.csv", "two outputs"),
        ("explain good.toml --body nobody", "nobody"),
        ("new good.toml", "exists"),
        ("new other.toml --from grahp", "did you mean `graph`"),
        ("check good.toml scene.toml absent.toml", "2 of 3"),
    ] {
        let errors = folder.exits(2, arguments).errors;
        assert!(errors.contains(word), "impel {arguments}\n{errors}");
    }
    assert_eq!(folder.listing(), ["good.toml", "p.csv", "scene.toml"]);
}

#[test]
fn a_failed_run_exits_with_1_and_leaves_the_old_files() {
    let folder = Folder::with_scene(
        "body = [{ name = 'rocket', position = [1, 0] }]\nforce = [{ kind = 'field', x = '1e6 * x', y = '0' }]",
    );
    folder.write("out.csv", "precious");
    let errors = folder.exits(1, "run scene.toml --every 1 -o out.csv --summary s.json").errors;
    assert!(errors.contains("rocket"), "{errors}");
    assert_eq!(folder.read("out.csv"), "precious");
    assert_eq!(folder.listing(), ["out.csv", "scene.toml"]);
}

#[test]
fn a_closed_pipe_ends_the_run_in_silence() {
    let folder = Folder::with_scene("[[body]]");
    let mut command = folder.command("run scene.toml --steps 999999999999 --every 1");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let header = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let done = child.wait_with_output().unwrap();
    assert!(header.starts_with("step,") && done.status.success() && done.stderr.is_empty());
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_leaves_the_old_file_and_no_draft() {
    let folder = Folder::with_scene("[[body]]");
    folder.write("out.csv", "precious");
    // A shell's background job inherits an ignored Ctrl-C, and impel then leaves signals alone.
    let reset = "env --default-signal true 2>/dev/null && set -- env --default-signal \"$@\"";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &format!("{reset}; exec \"$@\""), "sh", env!("CARGO_BIN_EXE_impel")]);
    shell.args("run scene.toml --steps 999999999999 -o out.csv".split(' '));
    let mut child = shell.current_dir(folder.path("")).spawn().unwrap();
    while folder.listing().len() < 3 {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::yield_now();
    }
    let kill = format!("kill {}", child.id());
    std::process::Command::new("sh").args(["-c", &kill]).status().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(folder.read("out.csv"), "precious");
    assert_eq!(folder.listing(), ["out.csv", "scene.toml"]);
}

#[cfg(target_os = "linux")]
#[test]
fn devices_are_written_in_place_and_a_full_disk_is_reported() {
    let folder = Folder::with_scene("[[body]]");
    assert!(
        folder
            .impel("run scene.toml -o /dev/null --summary /dev/stdout")
            .starts_with("{\"steps\":600")
    );
    let errors = folder.exits(1, "run scene.toml -o /dev/full --summary s.json").errors;
    assert!(errors.contains("cannot write `/dev/full`"), "{errors}");
    assert_eq!(folder.listing(), ["scene.toml"]);
}
