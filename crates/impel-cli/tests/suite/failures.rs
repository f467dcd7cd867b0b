//! Exit statuses, and that no failure costs the user a file.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use impel_scene::Source;
use impel_stage::Stage;

use crate::Folder;

#[test]
fn bad_usage_and_input_exit_with_2() {
    let folder = Folder::with_scene("[[body]]\nmas = 2\n");
    folder.write("good.toml", "spawn = [{ kind = 'points', file = 'p.csv' }]");
    folder.write("p.csv", "x,y\n1,2\n");
    std::fs::create_dir(folder.path("sub")).unwrap();
    folder.write("scene.png", "");
    folder.write("recording", Stage::new(&Source::new("s", "")).unwrap().replay());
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
        ("run good.toml -o a.csv --save sub/../a.csv", "two outputs"),
        ("run good.toml --save -", "to itself"),
        ("run good.toml --save new.replay", "not a replay"),
        ("run recording --save recording", "is an input"),
        ("render scene.png -o ./scene.png", "is an input"),
        ("explain good.toml --body nobody", "nobody"),
        ("new good.toml", "exists"),
        ("new other.toml --from grahp", "did you mean `graph`"),
        ("check good.toml scene.toml absent.toml", "2 of 3"),
    ] {
        let errors = folder.exits(2, arguments).errors;
        assert!(errors.contains(word), "impel {arguments}\n{errors}");
    }
    assert_eq!(
        folder.listing(),
        ["good.toml", "p.csv", "recording", "scene.png", "scene.toml", "sub"]
    );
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

#[test]
fn a_closed_pipe_costs_no_other_output() {
    let folder = Folder::with_scene("[[body]]");
    let mut command =
        folder.command("run scene.toml --steps 20000 --every 1 --save s.toml --summary s.json");
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success());
    assert_eq!(crate::json(&folder.read("s.json"))["steps"], 20000);
    assert!(folder.impel("run s.toml --steps 0").contains("\n20000,"));
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupted_run_cleans_up_and_dies_of_the_signal_unless_that_is_ignored() {
    use std::os::unix::process::ExitStatusExt;

    for (ignored, sent, fatal) in
        [("USR1", "INT", 2), ("USR1", "HUP", 1), ("HUP", "HUP TERM", 15), ("INT", "INT TERM", 15)]
    {
        let folder = Folder::with_scene("[[body]]");
        folder.write("out.csv", "precious");
        let run = "run scene.toml --steps 999999999999 -o out.csv";
        let script = format!("exec env --default-signal --ignore-signal={ignored} \"$0\" {run}");
        let mut child = folder.shell(&script).spawn().unwrap();
        while folder.listing().len() < 3 {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::yield_now();
        }
        let kill = format!("for signal in {sent}; do kill -s $signal {}; done", child.id());
        folder.shell(&kill).status().unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(fatal), "{sent}");
        assert_eq!(folder.read("out.csv"), "precious");
        assert_eq!(folder.listing(), ["out.csv", "scene.toml"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn what_the_shell_redirects_is_whole_and_clashes_like_any_file() {
    let folder = Folder::with_scene("[[body]]");
    let status = |script: &str| folder.shell(script).output().unwrap().status.code().unwrap();
    folder.impel("run scene.toml --every 60 -o plain.npy");
    for redirection in ["> out.npy", "| cat > out.npy"] {
        assert_eq!(
            status(&format!(
                "$0 run scene.toml --every 60 --format npy -o /dev/stdout {redirection}"
            )),
            0
        );
        assert_eq!(status("cmp plain.npy out.npy"), 0);
    }
    assert_eq!(status("$0 run scene.toml --summary - > both.txt"), 0);
    assert_eq!(status("$0 run scene.toml --save both.txt > both.txt"), 2);
    assert_eq!(status("$0 run - --events scene.toml < scene.toml"), 2);
    assert_eq!(status("ln -s absent.csv link && $0 run scene.toml -o absent.csv --totals link"), 2);
}

#[cfg(target_os = "linux")]
#[test]
fn a_scene_that_would_pass_a_cap_on_memory_is_refused() {
    let folder = Folder::with_scene(
        "spawn = [{ kind = 'cloth', columns = 3000, rows = 3000, braced = true, spring.stiffness = 1 }]",
    );
    let done =
        folder.shell("ulimit -v 4194304; exec $0 run scene.toml --threads 1").output().unwrap();
    assert_eq!(done.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&done.stderr).contains("MiB of memory"));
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
