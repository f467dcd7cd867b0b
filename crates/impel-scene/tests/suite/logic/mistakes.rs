//! A bad path, name or formula is refused on loading, with its line.

use crate::{load, refused, try_load};

const SCENE: &str = "values.score = 0
body = [{ name = 'ball', group = 'balls' }]
wall = [{ name = 'brick', points = [[0, 1], [1, 1]] }]
force = [{ kind = 'constant', name = 'wind', force = [1, 0] }]
";

#[test]
fn on_loading() {
    let track = |keys: &str| format!("track = [{{ {keys} }}]");
    let rule = |keys: &str| format!("rule = [{{ when = 'hit', {keys} }}]");
    let measure = |keys: &str| format!("measure = [{{ name = 'm', {keys} }}]");
    for (line, words) in [
        (track("set = 'force.wnd.weight', formula = 't'"), "`wind`"),
        (track("set = 'force.wind.wieght', formula = 't'"), "`weight`"),
        (track("set = 'force.wind.weight', formula = 'scor'"), "`score`"),
        (track("set = 'force.wind.weight', formula = 'x'"), "belongs to a body"),
        (track("set = 'force.wind.force', formula = 't'"), "a list of 2"),
        (track("set = 'world.seed', formula = 't'"), "can change"),
        (track("set = 'body.ball.mass', keys = [[0, 1], [1, -1]]"), "-1"),
        (track("set = 'values.score', keys = [[2, 0], [1, 1]]"), "comes before"),
        (track("set = 'values.score', keys = [['1 bar', 0]]"), "tempo"),
        (rule("other = 'brik', add.score = 1"), "`brick`"),
        (rule("body = 'ballls', add.score = 1"), "`balls`"),
        (rule("add.scor = 1"), "`score`"),
        (rule("add.score = '1 +'"), "formula"),
        (rule("set = { 'wall.brick.enabled' = [1] }"), "true or false"),
        (rule("change.colour = 'red'"), "`color`"),
        (rule("emit.emitter = 'sparks'"), "no emitter"),
        (rule("at = 2, add.score = 1"), "does not apply"),
        (rule("set.score = 1"), "values.score"),
        (rule("body = 'brick', add.score = 1"), "the `other`"),
        (rule("chance = 50, add.score = 1"), "from 0 to 1"),
        (rule("nth = 2"), "does nothing"),
        (measure("kind = 'mean'"), "value"),
        (measure("kind = 'formula', value = 'm + 1'"), "above it"),
        (measure("kind = 'events', wall = 'brik'"), "`brick`"),
        ("measure = [{ name = 'score', kind = 'count' }]".into(), "score"),
        ("grid = [{ name = 'g', min = [0, 0], max = [1, 1], cell = 1e-9 }]".into(), "cells"),
    ] {
        refused(try_load(&format!("{SCENE}{line}"), &[]), &["scene.toml:5:", words]);
    }
}

#[test]
fn a_formula_that_comes_to_no_number_stops_the_run_at_its_line() {
    let track = "track = [{ set = 'force.wind.weight', formula = 'sqrt(0.5 - t)' }]";
    let mut scene = load(&format!("{SCENE}{track}"));
    let error = (0..60).find_map(|_| scene.step().err()).unwrap().to_string();
    assert!(error.contains("scene.toml:5:") && error.contains("NaN"), "{error}");
    assert_eq!(scene.world().steps(), 31);
}

#[test]
fn a_value_that_nothing_uses_gets_a_warning() {
    let warnings =
        load(&format!("{SCENE}values.scroe = 3\nrule = [{{ when = 'hit', add.score = 1 }}]"))
            .warnings();
    assert!(
        matches!(&warnings[..], [only] if only.to_string().contains("values.scroe")),
        "{warnings:?}"
    );
}
