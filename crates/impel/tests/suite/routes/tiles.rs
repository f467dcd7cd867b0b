//! Maps of tiles.

use impel::{ErrorKind, Random, Tiles, Vector};

#[test]
fn outlines_enclose_just_the_solid_tiles_and_have_no_seams() {
    for seed in 0..200 {
        let mut random = Random::new(seed);
        let share = random.unit();
        let mut row = |_| (0..9).map(|_| if random.unit() < share { '#' } else { '.' }).collect();
        let rows: Vec<String> = (0..7).map(&mut row).collect();
        let outlines = Tiles::parse(&rows.join("\n")).unwrap().outlines([3.0, 1.0], 2.0).unwrap();
        let corners = |outline: &Vec<Vector<2>>| -> Vec<[Vector<2>; 3]> {
            (0..outline.len())
                .map(|at| [0, 1, 2].map(|step| outline[(at + step) % outline.len()]))
                .collect()
        };
        let corners: Vec<_> = outlines.iter().flat_map(corners).collect();
        assert!(corners.iter().all(|&[a, b, c]| (b - a).dot(c - b) == 0.0 && a != b));
        for (row, column) in (0..7_u8).flat_map(|row| (0..9_u8).map(move |column| (row, column))) {
            let [x, y] = [4.0 + 2.0 * f32::from(column), -2.0 * f32::from(row)];
            let crossed =
                corners.iter().filter(|[a, b, _]| a.x() > x && (a.y() < y) != (b.y() < y));
            assert_eq!(
                crossed.count() % 2 == 1,
                rows[usize::from(row)].as_bytes()[usize::from(column)] == b'#'
            );
        }
    }
}

#[test]
fn a_map_reads_the_same_however_it_was_saved() {
    let clean = Tiles::parse("#####\n#..T.\n#.###").unwrap();
    assert_eq!(
        (clean.columns(), clean.rows(), clean.is_solid(3, 1), clean.is_solid(4, 1)),
        (5, 3, true, false)
    );
    for text in [
        "\n@@@@@\r\nO.SW.\r\n#G###\r\n\r\n",
        "#####\r#..T.\r#.###\r",
        "#####  \n#..T. \n#.###\n  \n",
        "#####\n#  #\n# ###",
        "type octile\nheight 3\nwidth 5\nmap\n#####\n#é.T.\n#.###\n",
        "type octile\r\nwidth  5 \r\n\r\nheight 3\r\nmap\r\n#####\r\n#..T.\r\n#.###",
    ] {
        assert_eq!(Tiles::parse(text).as_ref(), Ok(&clean), "{text:?}");
    }
}

#[test]
fn a_bad_map_is_refused_with_its_line() {
    let (wide, tall) = ("#\n".to_owned() + &"#".repeat(5000), "#\n".repeat(5000));
    for (text, words) in [
        ("###\n#.\n###", "line 2 has 2 tiles, but the first row has 3"),
        ("\n\n###\n#.#.\n", "line 4 has 4 tiles"),
        ("###\n\n###", "line 2 has 0 tiles"),
        ("###\n#\t#", "line 2 has a tab"),
        (
            "type octile\nheight 1\nwidth 3\nmap\n##",
            "line 5 has 2 tiles, but the header gives a width of 3",
        ),
        ("type octile\nheight 1\nwidth 1\nmap\n#\n#", "line 6 is past the header's height of 1"),
        ("type octile\nheight 3\nwidth 1\nmap\n#", "a height of 3, but there are 1 rows"),
        ("type octile\nheight x", "line 2 must give a whole number"),
        ("type octile\nheight 99999999999", "line 2 passes the limit of 4096 by 4096"),
        (&wide, "line 2 passes the limit"),
        (&tall, "line 4097 passes the limit"),
        (" \n", "no rows"),
    ] {
        let message = Tiles::parse(text).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    let specks = ("#.".repeat(600) + "\n" + &".".repeat(1200) + "\n").repeat(600);
    assert_eq!(
        Tiles::parse(&specks).unwrap().outlines([0.0; 2], 1.0).unwrap_err().kind(),
        ErrorKind::Limit
    );
}
