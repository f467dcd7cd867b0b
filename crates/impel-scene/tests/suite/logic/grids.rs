//! What a grid starts from.

use impel_scene::{Error, Scene};

use crate::{flat, refused, try_load};

fn from_file(key: &str, bytes: &[u8]) -> Result<Scene, Error> {
    try_load(
        &format!("grid = [{{ name = 'g', min = [0, 0], max = [3, 2], {key} = 'f' }}]"),
        &[("f", bytes)],
    )
}

fn cells(scene: Result<Scene, Error>) -> Vec<f32> {
    flat(&scene.unwrap_or_else(|error| panic!("{error}"))).grid("g").unwrap().cells().to_vec()
}

#[test]
fn a_table_reads_alike_however_it_was_saved() {
    for text in [
        "1,2,3\n4,5,6.5\n",
        "\u{feff}1;2;3\r\n4;5;6,5\r\n\r\n",
        "# from NumPy\n1.0e+00 2.0e+00 3.0e+00\n4.0e+00 5.0e+00 6.5e+00\n",
        "a\tb\tc\n1\t2\t3\n4\t5\t6.5",
        ",0,1,2\n0,1,2,3\n1,4,5,6.5\n",
    ] {
        assert_eq!(
            cells(from_file("table", text.as_bytes())),
            [4.0, 5.0, 6.5, 1.0, 2.0, 3.0],
            "{text}"
        );
    }
    refused(from_file("table", b"1,2,3\n4,,6\n"), &["f:2", "missing"]);
    refused(from_file("table", b"1,2,3\n4,5,6,7\n"), &["f:2", "more numbers"]);
    for bad in ["", "NaN", "n/a", "#DIV/0!"] {
        for text in ["?,2,3\n4,5,6\n7,8,9", "a,b,c\n?,2,3\n4,5,6", "1,?,3\n4,5,6", "1,2,?\n4,5,6"] {
            refused(from_file("table", text.replace('?', bad).as_bytes()), &["f:"]);
        }
    }
    refused(from_file("table", b""), &["f"]);
}

#[cfg(feature = "png")]
#[test]
fn a_picture_gives_its_brightness() {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 3, 2);
    encoder.set_color(png::ColorType::GrayscaleAlpha);
    let pixels = [0, 255, 51, 255, 255, 255, 255, 0, 255, 51, 102, 255];
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    assert_eq!(cells(from_file("picture", &bytes)), [0.0, 0.2, 0.4, 0.0, 0.2, 1.0]);
    refused(from_file("picture", &bytes[..40]), &["PNG"]);
    refused(from_file("picture", b"\xff\xd8\xff\xe0"), &["save it as PNG"]);
}

#[cfg(feature = "svg")]
#[test]
fn a_form_from_a_drawing_is_placed_as_a_wall_is() {
    let text = "spawn = [{ kind = 'grid', columns = 4, rows = 1, max_speed = 50 }]
        force = [{ kind = 'form', svg = 'f', scale = 2, offset = [10, 0] }]";
    let drawing = b"<svg viewBox='0 0 9 9'><path d='M0 3h8' stroke='red' fill='none'/></svg>";
    let mut scene = try_load(text, &[("f", drawing)]).unwrap();
    crate::run(&mut scene, 120);
    let places = crate::positions::<2>(&scene).into_iter().map(|place| place.map(f32::round));
    assert!(places.eq([12.0, 16.0, 20.0, 24.0].map(|x| [x, -6.0])));
}

#[test]
fn a_coarse_cell_takes_the_mean() {
    let text = "grid = [{ name = 'g', min = [0, 0], max = [2, 1], cell = 1, table = [[8, 0, 0, 0, 0, 0, 0, 4]] }]";
    assert_eq!(cells(try_load(text, &[])), [2.0, 1.0]);
}
