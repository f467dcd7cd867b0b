//! A number in the text means the same body in the running world as in a fresh one.

use impel::params::Value;
use impel_scene::internal::{add_body, remove_body, sections};
use impel_scene::{Document, Loader, Scene, Update};

use crate::{flat, load};

/// Each body's x is its number. Bodies 4 and 5 are spawned.
const TEXT: &str = "
body = [{ position = [0, 0] }, { position = [1, 0] }, { position = [2, 0] }, { position = [3, 0] }]
spawn = [{ kind = 'grid', columns = 2, rows = 1, origin = [4, 0], spacing = 1 }]
spring = [{ a = 1, b = 2, stiffness = 1 }, { a = 2, b = 4, stiffness = 1 }, { a = 3, b = 5, stiffness = 1 }]
";

fn ties(scene: &Scene) -> Vec<[f32; 2]> {
    flat(scene).springs().map(|spring| spring.ends().map(|end| end.x())).collect()
}

/// Brings a scene up to date as a host does, and checks that it has the ties of its text.
#[track_caller]
fn follow(scene: &mut Scene, document: &Document) -> Update {
    let text = document.to_string();
    let update = scene.update(&scene.source().with_text(&text)).unwrap();
    if update == Update::NeedsReload {
        *scene = load(&text);
    }
    assert_eq!(ties(scene), ties(&load(&text)), "{text}");
    update
}

#[test]
fn an_edit_that_renumbers_tied_bodies_needs_a_reload() {
    let (mut scene, mut document) = (load(TEXT), Document::parse(TEXT).unwrap());
    document.remove("spring[2]").unwrap();
    assert_eq!(follow(&mut scene, &document), Update::Applied);
    document.remove("body[0]").unwrap();
    assert_eq!(follow(&mut scene, &document), Update::NeedsReload);
    assert_eq!(ties(&scene), [[2.0, 3.0], [3.0, 5.0]]);
}

#[test]
fn a_number_that_is_written_later_is_checked_too() {
    let text = &TEXT[..TEXT.find("spawn").unwrap()];
    let (mut scene, mut document) = (load(text), Document::parse(text).unwrap());
    document.remove("body[0]").unwrap();
    assert_eq!(follow(&mut scene, &document), Update::Applied);
    document
        .add("spring", Value::table([("a", 1.into()), ("b", 2.into()), ("stiffness", 1.into())]))
        .unwrap();
    assert_eq!(follow(&mut scene, &document), Update::NeedsReload);
    assert_eq!(ties(&scene), [[2.0, 3.0]]);
}

#[test]
fn removing_or_adding_a_body_keeps_every_other_tie() {
    let sections = sections(&Loader::new(), 2);
    let all = ties(&load(TEXT));
    for first in 0..4 {
        for second in 0..3 {
            let (mut scene, mut document) = (load(TEXT), Document::parse(TEXT).unwrap());
            let mut xs = vec![0.0, 1.0, 2.0, 3.0, 4.0, 5.0];
            for index in [first, second] {
                xs.remove(index);
                remove_body(&mut document, &sections, index).unwrap();
                let update = follow(&mut scene, &document);
                assert!(
                    update == Update::Applied || index == xs.len() - 2,
                    "only the last may restart"
                );
            }
            add_body(&mut document, &sections, Value::table([])).unwrap();
            let _ = follow(&mut scene, &document);
            let kept: Vec<_> =
                all.iter().copied().filter(|tie| tie.iter().all(|x| xs.contains(x))).collect();
            assert_eq!(ties(&scene), kept, "{document}");
        }
    }
}

#[test]
fn a_body_that_a_force_refers_to_is_not_removed() {
    let text = format!("{TEXT}force = [{{ kind = 'drag', on = [0, 1] }}]");
    let mut document = Document::parse(&text).unwrap();
    let error = remove_body(&mut document, &sections(&Loader::new(), 2), 1).unwrap_err();
    assert!(error.message().contains("force.drag.on[1]"), "{error}");
    assert_eq!(document.to_string(), text);
}

#[test]
fn only_a_body_may_be_given_an_id() {
    let (mut scene, mut document) = (load(TEXT), Document::parse(TEXT).unwrap());
    document.set("spring[0].id", 7).unwrap();
    let error = scene.update(&scene.source().with_text(document.to_string())).unwrap_err();
    assert_eq!(error.path(), Some("spring[0].id"));
}
