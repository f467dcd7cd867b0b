//! PNG and GIF files decode to the pixels that were painted, and SVG keeps text as text.

use std::io::Cursor;

use impel_picture::{Color, Frame, GifWriter, Mark, Palette, Raster, Text, write_svg};

const SIZE: [u32; 2] = [96, 64];

fn moving(time: u8) -> Raster {
    let mut frame = Frame::new(SIZE, Palette::NIGHT.background);
    for (row, color) in Palette::NIGHT.series.into_iter().enumerate() {
        let at = [10.0 + 1.7 * f32::from(time) + row as f32, 4.0 + 8.0 * row as f32];
        frame.mark(Mark::disc(at, 5.0, color));
    }
    Raster::of(&frame)
}

fn gif_of(frames: &[Raster], seconds_each: f64) -> Vec<u8> {
    let mut writer = GifWriter::new(Vec::new(), SIZE).unwrap();
    frames.iter().for_each(|raster| writer.add(raster, seconds_each).unwrap());
    writer.finish().unwrap()
}

/// Each frame as a viewer composes it, with its delay.
fn play(file: &[u8]) -> Vec<(Vec<u8>, u16)> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(file).unwrap();
    let mut screen = vec![0; (SIZE[0] * SIZE[1] * 4) as usize];
    let mut shown = Vec::new();
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        for (index, pixel) in frame.buffer.chunks(4).enumerate().filter(|(_, pixel)| pixel[3] > 0) {
            let x = usize::from(frame.left) + index % usize::from(frame.width);
            let y = usize::from(frame.top) + index / usize::from(frame.width);
            screen[(y * SIZE[0] as usize + x) * 4..][..4].copy_from_slice(pixel);
        }
        shown.push((screen.clone(), frame.delay));
    }
    shown
}

fn worst_error(shown: &[u8], raster: &Raster) -> u8 {
    shown.iter().zip(raster.rgba()).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

#[test]
fn a_png_holds_the_pixels_and_the_alt_text() {
    let (raster, mut file) = (moving(0), Vec::new());
    raster.write_png("Zoë", "Eight discs.", &mut file).unwrap();
    let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
    let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut rgb).unwrap();
    assert!(rgb.chunks(3).eq(raster.rgba().chunks(4).map(|pixel| &pixel[..3])));
    let texts = reader.info().utf8_text.iter().map(|chunk| chunk.get_text().unwrap());
    assert!(texts.eq(["Zoë", "Eight discs."]));
}

#[test]
fn a_gif_shows_each_frame_and_keeps_time() {
    let frames: Vec<_> = (0..30).map(moving).collect();
    let shown = play(&gif_of(&frames, 1.0 / 30.0));
    assert_eq!(shown.len(), 30);
    assert_eq!(shown.iter().map(|(_, delay)| delay).sum::<u16>(), 100);
    for ((pixels, delay), raster) in shown.iter().zip(&frames) {
        assert!((3..=4).contains(delay));
        assert!(worst_error(pixels, raster) <= 32);
        assert_eq!(pixels[pixels.len() - 4..], Palette::NIGHT.background.to_array());
    }
}

#[test]
fn a_still_stretch_of_a_gif_is_one_long_frame() {
    let shown = play(&gif_of(&[moving(0), moving(0), moving(0), moving(9)], 0.1));
    assert_eq!(shown.iter().map(|(_, delay)| *delay).collect::<Vec<_>>(), [30, 10]);
}

#[test]
fn a_gif_copes_with_thousands_of_colours() {
    let mut frame = Frame::new(SIZE, Color::BLACK);
    for index in 0..SIZE[0] * SIZE[1] {
        let [x, y] = [index % SIZE[0], index / SIZE[0]].map(|part| part as f32);
        let color = Color::hex(index.wrapping_mul(2_654_435_761) >> 8);
        frame.mark(Mark::rectangle([x, y], [x + 1.0, y + 1.0], color));
    }
    let raster = Raster::of(&frame);
    let shown = play(&gif_of(std::slice::from_ref(&raster), 1.0));
    assert!(worst_error(&shown[0].0, &raster) <= 64);
}

#[test]
fn svg_text_stays_text() {
    let mut frame = Frame::new(SIZE, Color::BLACK);
    frame.title = "</title><script>x</script> & co\u{1}".into();
    frame.text(Text::new("1 < 2", [5.0, 5.0], 10.0, Color::WHITE));
    frame.mark(Mark::ring([20.0, 30.0], 10.0, 2.0, Color::WHITE.faded(0.5)));
    let mut file = Vec::new();
    write_svg(&frame, &mut file).unwrap();
    let svg = String::from_utf8(file).unwrap();
    assert!(svg.contains("<title>&lt;/title&gt;&lt;script&gt;x&lt;/script&gt; &amp; co </title>"));
    assert!(svg.contains(">1 &lt; 2</text>"));
    assert!(svg.contains(r##"r="9" fill="none" stroke="#ffffff" stroke-opacity="0.5""##), "{svg}");
}

#[test]
fn a_picture_can_be_seen_through_in_every_format() {
    let (red, clear) = (Color::hex(0xff0000), Color { a: 0, ..Color::BLACK });
    let mut frame = Frame::new(SIZE, Color::WHITE);
    frame.tint = Some(clear);
    frame.mark(Mark::rectangle([0.0, 0.0], [10.0, 10.0], red));
    frame.mark(Mark::rectangle([10.0, 0.0], [20.0, 10.0], red.faded(0.25)));
    let at = |pixels: &[u8], x: usize| pixels.as_chunks::<4>().0[5 * SIZE[0] as usize + x];

    let mut file = Vec::new();
    Raster::of(&frame).write_png("", "", &mut file).unwrap();
    let mut pixels = vec![0; (SIZE[0] * SIZE[1] * 4) as usize];
    png::Decoder::new(Cursor::new(file)).read_info().unwrap().next_frame(&mut pixels).unwrap();
    assert_eq!([5, 15, 25].map(|x| at(&pixels, x)), [[255, 0, 0, 255], [255, 0, 0, 64], [0; 4]]);

    let (shown, _) = &play(&gif_of(&[Raster::of(&frame)], 0.1))[0];
    assert_eq!((at(shown, 5), at(shown, 25)[3]), ([255, 0, 0, 255], 0));

    let mut drawing = Vec::new();
    write_svg(&frame, &mut drawing).unwrap();
    assert!(String::from_utf8(drawing).unwrap().contains(r#"fill-opacity="0"/>"#));

    let mut film = Raster::default();
    film.paint_opaque(&frame);
    assert_eq!(film.pixel(25, 5), Color::WHITE);
}
