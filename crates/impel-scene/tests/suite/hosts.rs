//! What a program adds to the format: its own forces and tables.

use impel::params::Params;
use impel::{Batch, Force, Registry, forces};
use impel_scene::{Loader, Source};

use crate::{load, refused, run};

/// Pushes everything up.
#[derive(Clone, Debug, Params)]
struct Lift {
    /// How hard.
    #[param(default = 1.0, unit = "force", range = NON_NEGATIVE)]
    strength: f32,
}

impl Force<2> for Lift {
    fn apply(&self, batch: &mut Batch<'_, 2>) {
        batch.push(|_| [0.0, self.strength].into());
    }
}

/// A race.
#[derive(Debug, PartialEq, Params)]
struct Race {
    /// How many times round.
    laps: u32,
}

/// A chase.
#[derive(Debug, PartialEq, Params)]
struct Tag {}

fn loader() -> Loader {
    Loader::new().force::<2, Lift>().table_kind::<Race>("game").table_kind::<Tag>("game")
}

#[test]
fn a_struct_and_a_closure_may_be_registered_in_either_order() {
    let mut kinds = Registry::<2>::new();
    kinds.register_fn("home", forces::from_fn(|body, _| -body.position()));
    let source = Source::new("s", "force = [{ kind = 'lift' }, { kind = 'home' }]");
    Loader::new().force::<2, Lift>().force_kinds(kinds.clone()).load(&source).unwrap();
    Loader::new().force_kinds(kinds).force::<2, Lift>().load(&source).unwrap();
}

#[test]
fn a_users_force_is_loaded_like_a_built_in_one() {
    let text = "world.rate = 1\nbody = [{}]\nforce = [{ kind = 'lift', strength = 3, weight = 2 }]";
    let mut world = loader().load(&Source::new("s", text)).unwrap().into_world::<2>().unwrap();
    world.step().unwrap();
    assert_eq!(world.bodies().next().unwrap().velocity().to_array(), [0.0, 6.0]);
    refused(
        loader().load(&Source::new("s", text.replace('3', "-3"))),
        &["s:3:38", "force.lift.strength"],
    );
    assert!(
        impel_scene::internal::reference(&loader())
            .contains("| `strength` | number, at least 0 (force) | `1` | How hard. |")
    );
}

#[test]
fn a_users_table_is_checked_and_read_by_its_kind() {
    let load = |text| loader().load(&Source::new("s", text));
    let scene = load("[game]\nkind = 'race'\nlaps = 3").unwrap();
    assert_eq!(scene.read_table::<Race>("game").unwrap(), Some(Race::new(3)));
    assert_eq!(scene.read_table::<Tag>("game").unwrap(), None);
    assert_eq!(scene.error_at("game.laps", "too few").place().unwrap().line(), 3);
    refused(load("[game]\nkind = 'rase'"), &["s:2:8", "did you mean `race`"]);
    refused(load("[game]\nkind = 'tag'\nlaps = 3"), &["s:3:1", "laps"]);
}

#[test]
fn a_table_that_is_declared_again_is_replaced() {
    let loader = loader().table::<Tag>("game").table::<Race>("game");
    let scene = loader.load(&Source::new("s", "game.laps = 3")).unwrap();
    assert_eq!(scene.read_table::<Race>("game").unwrap(), Some(Race::new(3)));
}

#[test]
fn every_public_type_can_cross_threads() {
    use impel_scene::*;
    fn check<T: Clone + std::fmt::Debug + Send + Sync + 'static>(value: T) {
        let expected = format!("{value:?}");
        assert_eq!(std::thread::spawn(move || format!("{value:?}")).join().unwrap(), expected);
    }
    let scene = load("title = 'T'");
    let error = scene.error_at("title", "is short");
    check((Loader::new(), Limits::default(), Files::new(), Update::Applied, Document::parse("")));
    check((error.place().cloned(), Warning::from(error.clone()), error));
    check((scene.source().clone(), scene.world().clone(), scene));
}

#[test]
fn the_tables_of_impels_own_programs_are_let_pass() {
    let scene = load(
        "title = 'T'\n[view]\ntrails = 1\n[sound]\nspeeds = [1, 2]\n[toy]\nkind = 'pong'\n[meta]\nmade = 2020-01-01",
    );
    assert_eq!((scene.title(), scene.get("meta").is_some()), (Some("T"), true));
    assert!(scene.into_world::<3>().unwrap_err().message().contains("must be 3"));
}

#[test]
fn the_schema_has_a_whole_branch_for_every_kind() {
    let schema: serde_json::Value = serde_json::from_str(&loader().schema()).unwrap();
    let branch = |section: &serde_json::Value, kind: &str| {
        let mut branches = section["oneOf"].as_array().unwrap().iter();
        branches.find(|branch| branch["properties"]["kind"]["const"] == kind).unwrap().clone()
    };
    let lift = branch(&schema["properties"]["force"]["items"], "lift");
    assert_eq!(lift["properties"]["strength"]["minimum"], 0.0);
    assert_eq!(lift["properties"]["weight"]["default"], 1.0);
    assert_eq!(lift["additionalProperties"], false);
    assert_eq!(
        branch(&schema["properties"]["game"], "race")["required"],
        serde_json::json!(["laps", "kind"])
    );
    assert!(!loader().schema().contains("allOf"), "editors do not complete through it");
}

#[test]
fn a_users_force_is_saved_but_a_closure_is_refused() {
    let text = "body = [{}]\nforce = [{ kind = 'lift', strength = 3 }]";
    let mut scene = loader().load(&Source::new("s", text)).unwrap();
    let mut resumed = loader().load(&Source::new("saved", scene.save().unwrap())).unwrap();
    assert_eq!(run(&mut resumed, 5), run(&mut scene, 5));

    let world = scene.world_mut().get_mut::<2>().unwrap();
    world.add_force(forces::from_fn(|_, _| [1.0, 0.0]).named("mine")).unwrap();
    assert!(scene.save().unwrap_err().message().contains("`mine`"));
}

/// Pushes by a table that is no parameter.
#[derive(Clone, Params)]
struct Charted {
    /// How hard.
    #[param(default = 1.0)]
    strength: f32,
    #[param(skip)]
    chart: Vec<f32>,
}

impl Force<2> for Charted {
    fn apply(&self, batch: &mut Batch<'_, 2>) {
        batch.push(|_| [self.strength * self.chart.iter().sum::<f32>(), 0.0].into());
    }
}

#[test]
fn skipped_data_outlives_an_edit_and_is_not_lost_by_a_save() {
    let text = "world.rate = 1\nbody = [{}]\nforce = [{ kind = 'charted' }]";
    let mut scene = Loader::new().force::<2, Charted>().load(&Source::new("s", text)).unwrap();
    assert!(scene.save().is_ok(), "an empty chart loses nothing");

    let world = scene.world_mut().get_mut::<2>().unwrap();
    let id = world.find_force("charted").unwrap();
    world.edit_force(id, |force: Charted| Charted { chart: vec![2.0], ..force }).unwrap();
    world.set_force_param(id, "strength", 3.0).unwrap();
    world.step().unwrap();
    assert_eq!(world.bodies().next().unwrap().velocity().x(), 6.0);
    assert!(scene.save().unwrap_err().message().contains("`chart`"));
}

#[test]
fn skipped_data_that_cannot_be_compared_counts_wherever_it_lies() {
    #[derive(Clone, Default)]
    struct Opaque;

    #[derive(Clone, Params)]
    struct Inner {
        #[param(skip)]
        _secret: Opaque,
    }

    #[derive(Clone, Params)]
    struct Outer {
        inner: Option<Vec<Inner>>,
    }

    impl Force<2> for Outer {
        fn apply(&self, _: &mut Batch<'_, 2>) {}
    }

    let save = |text| Loader::new().force::<2, Outer>().load(&Source::new("s", text))?.save();
    assert!(save("force = [{ kind = 'outer' }]").is_ok());
    assert!(
        save("force = [{ kind = 'outer', inner = [{}] }]")
            .unwrap_err()
            .message()
            .contains("secret")
    );
}
