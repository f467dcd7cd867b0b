//! A table reads the same however a spreadsheet saved it, and a doubtful one is never guessed at.

use impel_scene::{Error, Scene};

use crate::{flat, names, positions, refused, try_load, utf16};

fn points(keys: &str, table: impl AsRef<[u8]>) -> Result<Scene, Error> {
    let text = format!("[[spawn]]\nkind = 'points'\nfile = 'p.csv'\n{keys}");
    try_load(&text, &[("p.csv", table.as_ref())])
}

#[test]
fn every_spelling_gives_the_same_bodies() {
    let clean = "name,x,y\nRenée,1250.5,2\nb,-3,0.25\n";
    let spellings = [
        clean,
        "\u{FEFF}NAME , X , Y\r\n\r\n Renée , 1250.5 , 2\r\nb, -3, .25\r\n,,\r\n",
        "name,x,y\rRenée,1250.5,2\rb,-3,0.25",
        "name;x;y\nRenée;1250,5;2\nb;-3;0,25\n",
        "sep=;\nname;x;y\nRenée;1.250,5;2\nb;(3);0,25\n",
        "name\tx\ty\tnote\nRenée\t1\u{A0}250,5\t2\t\nb\t\u{2212}3\t2,5E-1\tok",
        "```csv\nname,x,y\nRenée,１２５０．５,2\nb,－3,0.25\n```\n",
        "| name | x | y |\n|---|--:|--:|\n| Renée | 1250.5 | 2 |\n| b | -3 | 0.25 |\n",
        "name|x|y\nRenée|1'250.5|+2\nb|3-|0.25",
        "# name x y\nRenée   1.2505e+03 2\nb -3 0.25\n",
        "name,x,y\nRenée,\"1,250.5\",2\nb,-3,0.25\n",
        "Survey of x, y and more,,\nBy us\n\n,y (m),x [m],Name\n,2,1250.5,Renée\n,0.25,-3,b\n",
        "name,x,y\nRenée,1250.5,2\n# moved\nname,x,y\n=\"b\",-3,0.25\n",
        "name,note,x,y\nRenée,\"two\nlines, \"\"quoted\"\"\",1250.5,2\nb,,-3,0.25\n",
    ];
    let encoded = [
        b"name,x,y\nRen\xE9e,1250.5,2\nb,-3,0.25\n".to_vec(),
        utf16(&format!("\u{FEFF}{clean}"), u16::to_le_bytes),
        utf16(&format!("\u{FEFF}{clean}"), u16::to_be_bytes),
    ];
    for table in spellings.map(|text| text.as_bytes().to_vec()).into_iter().chain(encoded) {
        let shown = String::from_utf8_lossy(&table).into_owned();
        let scene = points("", table).unwrap_or_else(|error| panic!("{shown}\n{error}"));
        assert_eq!(names(&scene), ["Renée", "b"], "{shown}");
        assert_eq!(positions(&scene), [[1250.5, 2.0], [-3.0, 0.25]], "{shown}");
        assert_eq!(scene.warnings(), [], "{shown}");
    }
}

#[test]
fn columns_override_the_spawn_and_blanks_do_not() {
    let keys = "mass = 5\nvelocity = [1, 0]\nscale = 2\nfields = { x = 'east', group = 'kind' }";
    let scene = points(keys, "east,y,vx,mass,kind\n1,2,3,7,cats\n0,0,,NA,\n").unwrap();
    let bodies: Vec<_> = flat(&scene).bodies().collect();
    assert_eq!(positions(&scene), [[2.0, 4.0], [0.0, 0.0]]);
    assert_eq!((bodies[0].mass(), bodies[0].velocity().x()), (7.0, 4.0));
    assert_eq!((bodies[1].mass(), bodies[1].velocity().x()), (5.0, 1.0));
    assert_eq!((bodies[0].groups(), bodies[1].groups()), (&["cats".to_owned()][..], &[][..]));
}

#[test]
fn a_number_that_reads_two_ways_needs_the_decimal_mark() {
    let table = "x\ty\n1,250\t2\n";
    refused(points("", table), &["p.csv:2:1", "1,250", "decimal"]);
    assert_eq!(positions(&points("decimal = 'comma'", table).unwrap()), [[1.25, 2.0]]);
    assert_eq!(positions(&points("decimal = 'point'", table).unwrap()), [[1250.0, 2.0]]);
    assert_eq!(positions(&points("", "x;y\n1,250;2\n").unwrap()), [[1.25, 2.0]]);
    assert_eq!(positions(&points("", "x;y\n1.250;2,5\n").unwrap()), [[1250.0, 2.5]]);
}

#[test]
fn what_is_passed_over_or_renamed_is_warned_of() {
    let scene = points("", "name,x,y\na,1,2\na,3,4\na-2,5,6\n\nSource: our survey\n").unwrap();
    assert_eq!(names(&scene), ["a", "a-3", "a-2"]);
    let warnings = scene.warnings();
    assert_eq!(warnings[0].place().unwrap().line(), 6);
    assert!(warnings[1].message().contains("names repeat"));
}

#[test]
fn faults_are_placed() {
    for (table, words) in [
        ("x,y\n1,2\n3,four\n", &["p.csv:3:3", "`four`"][..]),
        ("Title\r\n\r\nx,y\r\n\r\n1,2\r\n3,1e99\r\n", &["p.csv:6:3", "too large"]),
        ("x,y\n1,\n", &["p.csv:2", "no `y`"]),
        ("x,y\n1,5,2,5\n", &["p.csv:2", "more cells"]),
        ("x,y,mass\n1,2,-1\n", &["p.csv:2", "mass"]),
        ("x,y,x\n1,2,3\n", &["p.csv:1:5", "two columns"]),
        ("x,y,name\n1,2,\"open\n3,4,b\n", &["p.csv:2", "never closed"]),
        ("Lat,Lon\n1,2\n", &["fields = { x = \"Lon\", y = \"Lat\" }"]),
        ("1,2\n3,4\n", &["header"]),
        ("\n\n", &["p.csv", "empty"]),
        ("PK\x03\x04\x14\0\x06", &["p.csv:1", "workbook"]),
    ] {
        refused(points("", table), words);
    }
    refused(points("fields = { x = 'eest' }", "east,y\n1,2\n"), &["`eest`", "did you mean `east`"]);
}

#[test]
fn rows_of_units_and_totals_are_not_bodies() {
    let scene = points("", "name,x,y\n,[m],[m]\na,1,2\nb,3,4\nTotal:,4,6\n").unwrap();
    assert_eq!(positions(&scene), [[1.0, 2.0], [3.0, 4.0]]);
    let lines = scene.warnings().into_iter().map(|warning| warning.place().unwrap().line());
    assert_eq!(lines.collect::<Vec<_>>(), [5, 2]);
}

#[test]
fn a_printed_data_frame_has_no_heading_over_its_index() {
    let scene = points("", "     x    y\n0  1.5  2.0\n1 -3.0  4.0\n").unwrap();
    assert_eq!(positions(&scene), [[1.5, 2.0], [-3.0, 4.0]]);
}
