//! The manual says what the program does.

use std::fs;

use impel_scene::internal::reference;
use impel_scene::{Files, Source};
use impel_stage::Stage;

use crate::{Folder, repository};

/// A fenced block, with the page and the line where its text starts.
pub struct Block {
    pub page: String,
    line: usize,
    pub text: String,
}

pub fn blocks(language: &str) -> Vec<Block> {
    let docs = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.chain([repository().join("README.md")]);
    let (mut blocks, fence) = (Vec::new(), format!("```{language}\n"));
    for path in pages.filter(|path| path.extension().is_some_and(|end| end == "md")) {
        let page = fs::read_to_string(&path).unwrap().replace('\r', "");
        blocks.extend(page.match_indices(&fence).map(|(at, _)| Block {
            page: path.file_name().unwrap().to_string_lossy().into_owned(),
            line: page[..at].matches('\n').count() + 2,
            text: page[at + fence.len()..].split("```").next().unwrap().to_owned(),
        }));
    }
    blocks
}

/// A folder with each scene of the manual whose first line is a comment that names its file.
fn readers_folder() -> Folder {
    let folder = Folder::with_scene("");
    for Block { text, .. } in blocks("toml") {
        let name = text.lines().next().unwrap().strip_prefix("# ");
        name.filter(|name| name.ends_with(".toml")).inspect(|name| folder.write(name, &text));
    }
    folder
}

#[test]
fn the_reference_is_up_to_date() {
    let written = fs::read_to_string(repository().join("docs/reference.md")).unwrap_or_default();
    let is_fresh = written.replace('\r', "") == reference(&impel_stage::loader());
    assert!(is_fresh, "run `impel schema --markdown > docs/reference.md`");
}

/// A block marked `toml` must be a whole scene; mark any other `toml,ignore`.
#[test]
fn every_scene_in_the_manual_loads_without_warnings() {
    let files = Files::new()
        .with("towns.csv", *b"town,latitude,longitude\nAsh,1,2\n")
        .with(
            "friends.json",
            *br#"{"nodes":[{"id":"a"},{"id":"b"}],"links":[{"source":"a","target":"b"}]}"#,
        )
        .with("maze.svg", *b"<svg><path d='M0 0h9v9'/></svg>");
    let (scenes, mut faults) = (blocks("toml"), Vec::new());
    for Block { page, line, text } in &scenes {
        // Blank lines in place of the page's earlier ones make an error give the page's line.
        let padded = "\n".repeat(line - 1) + text;
        match Stage::new(&Source::new(page, padded).with_files(files.clone())) {
            Ok(stage) => faults.extend(stage.warnings().iter().map(ToString::to_string)),
            Err(error) => faults.push(error.to_string()),
        }
    }
    assert!(scenes.len() >= 5 && faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn every_transcript_in_the_manual_is_what_the_program_prints() {
    let (folder, transcripts) = (readers_folder(), blocks("console"));
    assert!(!transcripts.is_empty());
    for Block { page, line, text } in transcripts {
        let (command, printed) = text.strip_prefix("$ impel ").unwrap().split_once('\n').unwrap();
        assert_eq!(folder.impel(command).trim_end(), printed.trim_end(), "{page}:{line}");
    }
}

/// Those that build something are run by the scripts in `.ci`.
#[cfg(unix)]
#[test]
#[ignore = "needs ffmpeg, and Python with NumPy and pandas"]
fn every_command_in_the_manual_succeeds() {
    let folder = readers_folder();
    let replay = fs::read(repository().join("compatibility/format-1/pong.replay")).unwrap();
    folder.write("match.replay", replay);
    let program = std::path::Path::new(env!("CARGO_BIN_EXE_impel"));
    let path =
        format!("{}:{}", program.parent().unwrap().display(), std::env::var("PATH").unwrap());
    let builds =
        |block: &Block| ["cargo ", "npm ", "pip "].iter().any(|tool| block.text.contains(tool));
    for Block { page, line, text } in blocks("sh").into_iter().filter(|block| !builds(block)) {
        // A window would wait for a person, and notes must not reach a synthesiser that is listening.
        let script =
            text.replace("impel play ", "impel check ").replace("--osc", "--steps 0 --osc");
        let script: Vec<_> = script.lines().filter(|line| !line.starts_with("impel  ")).collect();
        let mut shell = std::process::Command::new("sh");
        shell.args(["-ec", &script.join("\n")]).current_dir(folder.path("")).env("PATH", &path);
        let done = shell.output().unwrap();
        assert!(done.status.success(), "{page}:{line}\n{}", String::from_utf8_lossy(&done.stderr));
    }
}

#[test]
fn the_graph_recipe_settles_with_several_components() {
    let recipe = blocks("toml").into_iter().find(|block| block.text.contains("friends.json"));
    let folder = Folder::with_scene(&recipe.unwrap().text);
    let links = r#"[{"source":0,"target":1},{"source":1,"target":2},{"source":3,"target":4}]"#;
    folder.write(
        "friends.json",
        format!(r#"{{"nodes":[{{}},{{}},{{}},{{}},{{}},{{}}],"links":{links}}}"#),
    );
    for row in folder.impel("run scene.toml --seconds 120 --format jsonl").lines().map(crate::json)
    {
        let size =
            |keys: [&str; 2]| keys.map(|key| row[key].as_f64().unwrap().abs()).iter().sum::<f64>();
        assert!(size(["x", "y"]) < 150.0 && size(["vx", "vy"]) < 0.05, "{row}");
    }
}
