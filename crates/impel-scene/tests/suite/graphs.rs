//! Graphs, as the usual tools write them.

use impel::Params;
use impel_scene::{Error, Scene, Update};

use crate::{flat, links, load, names, positions, refused, try_load};

fn graph(keys: &str, name: &str, content: &str) -> Result<Scene, Error> {
    let text = format!("[[spawn]]\nkind = 'graph'\nfile = '{name}'\nspring.stiffness = 1\n{keys}");
    try_load(&text, &[(name, content.as_bytes())])
}

#[test]
fn every_layout_gives_the_same_graph() {
    for content in [
        r#"{"nodes":[{"id":"a"},{"id":"b"},{"id":"c"}],"links":[{"source":"a","target":"b"},{"source":"c","target":"a"}]}"#,
        r#"{"nodes":[{"name":"a"},{"name":"b"},{"name":"c"}],"edges":[{"source":0,"target":1.0},{"source":"c","target":"0"}]}"#,
        r#"{"elements":{"nodes":[{"data":{"id":"a"}},{"data":{"id":"b"}},{"data":{"id":"c"}}],"edges":[{"data":{"source":"a","target":"b"}},{"data":{"source":"c","target":"a"}}]}}"#,
        r#"{"nodes":["a","b","c"],"links":[["a","b"],["b","a"],["b","b"],["c","a"]]}"#,
        r#"{"nodes":[{"key":"a"},{"key":"b"},{"key":"c"}],"edges":[{"from":{"id":"a"},"to":"b"},{"from":"c","to":"a"}]}"#,
        "// mine\n[{\"source\":\"a\",\"target\":\"b\",\"w\":NaN}, /* é */ {\"Source\":\"c\",\"Target\":\"a\",},]",
        "source,target\na,b\nb,a\nc,a\nc,c\n",
        "Routes, 2020\n\nweight;Target;Source\n1,5;b;a\n2;a;c\n",
        "origin,destination\na,b\nc,a\n",
        "weight,from_node,to_node\n1.5,a,b\n2,c,a\n",
        "id,From,To\n1,a,b\n2,c,a\n",
        "no,to_city,from_city\n1,b,a\n2,a,c\n",
        "date,type,SourceId,TargetId\n1,x,a,b\n2,x,c,a\n",
        "   who  whom  n\n0   a     b  5\n1   c     a  6\n",
        "\"from\" \"to\"\n\"1\" \"a\" \"b\"\n\"2\" \"c\" \"a\"\n",
        ",Unnamed: 0,u,v\n0,0,a,b\n1,1,c,a\n",
        "0,a,b\n1,c,a\n",
        "a\tpp\tb\nc\tpp\ta\n",
        ":START_ID(Person),role,:END_ID(Film)\na,x,b\nc,y,a\n",
        "count,who,whom\n1,a,b\n2,c,a\n",
        r#"{"nodes":[{"ID":9,"id":"a"},{"ID":9,"id":"b"},{"id":"c"}],"links":[{"Source":"x","source":"a","target":"b"},{"Source":"x","from":"c","to":"a"}]}"#,
        r#"{"elements":[{"data":{"id":"e","source":"a","target":"b"}},{"data":{"id":"a"}},{"group":"nodes","data":{"id":"b"}},{"data":{"id":"c"}},{"data":{"source":"c","target":"a"}}]}"#,
        "who,whom,count\na,b,1\nc,a,2\n",
        ",who,whom\n0,a,b\n1,c,a\n",
        "a,b\nc,a\n",
        "# Nodes: 3 Edges: 2\na\tb\nc\ta\n",
        "a b\nc a\n",
        "a b {}\nc a {'weight': 2, 'color': 'red'}\n",
        "```\nsource,target\n---,---\na,b\nc,a\n```",
    ] {
        let scene = graph("", "g", content).unwrap_or_else(|error| panic!("{content}\n{error}"));
        assert_eq!(names(&scene), ["a", "b", "c"], "{content}");
        assert_eq!(links(&scene), [[0, 1], [2, 0]], "{content}");
        assert_eq!(scene.warnings(), [], "{content}");
    }
}

#[test]
fn an_id_comes_before_an_index() {
    let content = r#"{"nodes":[{"id":2},{"id":0},{"id":7}],"links":[{"source":2,"target":0}]}"#;
    assert_eq!(links(&graph("", "g.json", content).unwrap()), [[0, 1]]);
}

#[test]
fn a_first_row_that_could_be_a_link_is_warned_of() {
    let doubtful = graph("", "g.csv", "p,q\nr,s\n").unwrap();
    assert_eq!((names(&doubtful).len(), doubtful.warnings().len()), (2, 1));
    let told = graph("header = false", "g.csv", "p,q\nr,s\n").unwrap();
    assert_eq!((names(&told).len(), told.warnings().len()), (4, 0));
    assert_eq!(names(&graph("", "g.csv", "1,2\n3,4\n").unwrap()), ["1", "2", "3", "4"]);
}

#[test]
fn fields_name_and_group_the_nodes() {
    let content = r#"{"nodes":[{"id":1,"title":"Ash","team":3},{"id":2,"title":"Elm","team":"trees"}],"links":[]}"#;
    let scene = graph("fields = { name = 'title', group = 'team' }", "g.json", content).unwrap();
    assert_eq!(names(&scene), ["Ash", "Elm"]);
    let groups: Vec<_> = flat(&scene).bodies().map(|body| body.groups().concat()).collect();
    assert_eq!(groups, ["team-3", "trees"]);
}

#[test]
fn nodes_start_well_apart_in_2d_and_3d() {
    fn least_gap<const D: usize>() -> f32 {
        let spokes: Vec<_> = (0..200).map(|node| format!("'{node}'")).collect();
        let spawn =
            format!("kind = 'graph', links = [[{}]], spring.stiffness = 1", spokes.join(","));
        let at = positions::<D>(&load(&format!("world.dimensions = {D}\nspawn = [{{ {spawn} }}]")));
        let gap = |a: usize, b: usize| (impel::Vector::new(at[a]) - at[b].into()).length();
        (0..200).flat_map(|a| (0..a).map(move |b| gap(a, b))).fold(f32::MAX, f32::min)
    }
    assert!(least_gap::<2>() > 1.0 && least_gap::<3>() > 0.5);
}

#[test]
fn faults_are_placed() {
    let deep = format!("{{\"graph\":{}", "[".repeat(100_000));
    for (content, words) in [
        (
            "{\"nodes\":[{\"id\":\"ash\"}],\n\"links\":[\n{\"source\":\"ash\",\"target\":\"ahs\"}]}",
            &["g.json:3:1", "`ahs`", "did you mean `ash`"][..],
        ),
        ("{\"nodes\":[{\"id\":1},\n{\"id\":1}]}", &["g.json:2:1", "two nodes"]),
        ("{\"nodes\":[{\"id\":1}],\"links\":[{\"source\":1}]}", &["no `target`"]),
        ("{\"nodes\":[\n{\"id\":1} {", &["g.json:2:10", "JSON"]),
        ("{\"nodes\":3}", &["must be a list"]),
        ("{}", &["`nodes`"]),
        ("", &["g.json"]),
        ("<graphml/>", &["XML"]),
        (&deep, &["64"]),
    ] {
        refused(graph("", "g.json", content), words);
    }
}

#[test]
fn one_node_may_be_spelt_two_ways_and_doubt_is_warned_of() {
    let edges = |rows: &str| graph("", "g.csv", &format!("source,target\n{rows}")).unwrap();
    for rows in ["Zo\u{EB},b\nc,Zoe\u{308}", "7,8.0\n9,7.0"] {
        assert_eq!((links(&edges(rows)), edges(rows).warnings()), (vec![[0, 1], [2, 0]], vec![]));
    }
    for rows in ["Bob,b\nc,BOB", "Bob,b\nc,Bob.", "Bob,b\nc,Ｂｏｂ", "1000,b\nc,1E+03"] {
        let scene = edges(rows);
        assert_eq!(links(&scene), [[0, 1], [2, 3]]);
        assert_eq!(scene.warnings()[0].place().unwrap().to_string(), "g.csv:3:3", "{rows}");
    }
}

#[test]
fn a_table_that_is_no_plain_edge_list_is_not_misread_in_silence() {
    refused(graph("", "g.csv", ",a,b\na,0,1\nb,1,0\n"), &["g.csv:1", "adjacency matrix"]);
    let dated = graph("", "g.csv", "who,whom,from_year,to_year\na,b,1990,1995\n").unwrap();
    assert_eq!(names(&dated), ["a", "b"]);
    assert!(dated.warnings()[0].help().unwrap().contains(r#"source = "from_year""#));
    refused(graph("", "g.csv", "kilos,who,whom\n1.5,a,b\n"), &["measurements", "fields"]);
    assert_eq!(
        names(&graph("header = true", "g.csv", "id,who,whom\n1,a,b\n2,b,c\n").unwrap()),
        ["a", "b", "c"]
    );
    let unlinked = graph("", "g.csv", "Id,Label,Kind\n1,a,x\n2,b,y\n3,c,x\n").unwrap();
    assert!(unlinked.warnings()[0].message().contains("first two columns"));
    let misspelt = graph("fields.group = 'taem'", "g.json", r#"{"nodes":[{"team":1}]}"#).unwrap();
    assert!(misspelt.warnings()[0].message().contains("`taem`"));
    let totalled = graph("", "g.csv", "source,target,weight\na,b,2\nTotal,,2\n").unwrap();
    assert_eq!((names(&totalled).len(), totalled.warnings().len()), (2, 1));
}

#[test]
fn numbers_are_all_ids_or_all_places() {
    let with_links = |ends: &str| {
        graph(
            "",
            "g.json",
            &format!(r#"{{"nodes":[{{"id":1}},{{"id":2}},{{"id":3}}],"links":{ends}}}"#),
        )
    };
    assert_eq!(links(&with_links("[[0,1],[1,2]]").unwrap()), [[0, 1], [1, 2]]);
    assert_eq!(links(&with_links("[[1,2],[2,3]]").unwrap()), [[0, 1], [1, 2]]);
    refused(with_links("[[0,1],[2,3]]"), &["no node has the id `0`"]);

    let laid_out = r#"{"nodes":[{"name":"x"},{"name":"y"},{"name":"x"}],
        "links":[{"source":{"name":"y","index":1},"target":{"name":"x","index":2}}]}"#;
    assert_eq!(links(&graph("", "g.json", laid_out).unwrap()), [[1, 2]]);
}

#[test]
fn another_format_is_refused_by_name() {
    for (content, words) in [
        ("digraph roads {\n a -> b;\n}\n", ["DOT", "gvpr"]),
        ("// Roads\n/* all */ strict graph\n{\n a -- b\n}", ["DOT", "gvpr"]),
        ("graph{a--b}", ["DOT", "gvpr"]),
        ("graph\n[\n node [ id 1 ]\n]", ["GML", "read_gml"]),
        ("Creator \"igraph\"\nVersion 1\ngraph [\n]", ["GML", "read_gml"]),
        ("% Roads\n*Vertices 2\n1 \"a\"\n2 \"b\"\n*Edges\n1 2\n", ["Pajek", "read_pajek"]),
        ("<?xml version='1.0'?><gexf/>", ["GEXF", "read_gexf"]),
        (
            "%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 2\n",
            ["Matrix Market", "mmread"],
        ),
        ("graph TD\n a --> b\n", ["Mermaid", "export"]),
        ("0,1,0\n1,0,1\n0,1,0\n", ["matrix", "header=None)"]),
        ("0 2.5 0 1\n3 0 1 0\n0 1 0 7\n0 0 1 0\n", ["matrix", "header=None)"]),
        ("a;b;c\n0;1;0\n1;0;1\n0;1;0\n", ["matrix", "t.index = t.columns"]),
        ("a,0,1,0\nb,1,0,1\nc,0,1,0\n", ["matrix", "header=None, index_col=0"]),
        ("who,a,b,c\na,,1,\nb,1,,1\nc,,1,\n", ["matrix", "'FILE', index_col=0"]),
        ("[[0,1,0,0],[1,0,1,0],[0,1,0,1],[0,0,1,0]]", ["matrix", "node-link"]),
        (",x,y\na,1,5\nb,1,0\nc,0,2\n", ["matrix", "'FILE', index_col=0"]),
        ("s,b,c\na,1,1\nb,0,1\n", ["matrix", "'FILE', index_col=0"]),
        ("# NetworkX\na b c\nb c\nc\n", ["adjacency list", "read_adjlist"]),
        ("a 2\nb {}\nc {}\nb 0\n", ["adjacency list", "read_multiline_adjlist"]),
        ("c roads\np sp 3 2\na 1 2 5\n", ["DIMACS", "export"]),
        ("[[0,1,0],[1,0,1],[0,1,0]]", ["matrix", "node-link"]),
    ] {
        refused(graph("", "g.txt", content), &words);
    }
    for content in [
        "u v\nv w\n",
        "{ \"links\":\n[ {\"from\":1,\"to\":2}, [2,3] ] }",
        "graph tree\ntree leaf\n",
        "1,2,0.5\n2,3,1\n3,1,2\n",
        "graph b {}\nb c {'w': 1}\n",
    ] {
        assert_eq!(names(&graph("", "g.txt", content).unwrap()).len(), 3, "{content}");
    }
}

fn stiffnesses(scene: &Scene) -> Vec<f64> {
    let world = flat(scene);
    let springs = world.springs().filter_map(|spring| world.describe_spring(spring.id()));
    springs.map(|spring| spring.get("stiffness").unwrap().as_number().unwrap()).collect()
}

#[test]
fn weights_multiply_stiffness_and_those_of_one_pair_add_up() {
    for content in [
        "source,target,w\na,b,2.5\nb,c,\nc,a,1\na,c,3\n",
        "w;from;to\n2,5;a;b\n1;b;c\n4;c;a\n",
        "a,b,{'w': 2.5, 'x': 1}\nb,c,{}\nc,a,{'w': 4}\n",
        "   source  target    w\n0      10      20  2.5\n1      20      30  1.0\n2      30      10  4.0\n",
        "a b 2.5\nb c 1\nc a 4\n",
        "a b {'color': 'red', 'w': np.float64(2.5)}\nb c {}\nc a {'w': 4}\n",
        r#"[{"source":"a","target":"b","w":2.5},{"source":"b","target":"c","w":NaN},{"source":"c","target":"a","attributes":{"w":"4"}}]"#,
    ] {
        let mut scene = graph("fields.weight = 'w'", "g", content).unwrap();
        assert_eq!(stiffnesses(&scene), [2.5, 1.0, 4.0], "{content}");
        let mut source = scene.source().clone();
        source.set("spawn[0].spring.stiffness=10").unwrap();
        assert_eq!(scene.update(&source), Ok(Update::Applied));
        assert_eq!(stiffnesses(&scene), [25.0, 10.0, 40.0], "{content}");
    }
    for (content, words) in [
        ("source,target,w\na,b,2\n,c,3\n", ["g:3", "only one end"]),
        ("target,w\na,1\n", ["g:1", "besides its weight"]),
        ("source,target,v\na,b,1\n", ["g:1", "no column `w`"]),
        ("source,target,w\na,b,-1\n", ["g:2", "at least 0"]),
        ("source,target,w\na,b,much\n", ["g:2:5", "not a number"]),
        (r#"[{"source":"a","target":"b"}]"#, ["g:1", "no link has a `w`"]),
        (r#"[{"source":"a","target":"b","w":Infinity}]"#, ["g:1", "finite"]),
    ] {
        refused(graph("fields.weight = 'w'", "g", content), &words);
    }
}
