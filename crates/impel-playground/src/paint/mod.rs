//! A [`Frame`] on screen. Marks go to the GPU as instances; egui draws the few texts, images and polygons.

mod gpu;
mod polygon;

use std::sync::Arc;

use eframe::egui::{self, Align2, FontId, Painter, Rect, Vec2};
use eframe::egui_wgpu::{Callback, WgpuConfiguration, WgpuSetup, wgpu};
pub(crate) use gpu::install;
use impel_picture::{Align, Frame, Layer, Raster};

use crate::theme::color32;

/// How to open the GPU. egui's own way asks for textures of 8192 pixels, which many phones lack.
pub fn graphics() -> WgpuConfiguration {
    let mut configuration = WgpuConfiguration::default();
    if let WgpuSetup::CreateNew(setup) = &mut configuration.wgpu_setup {
        setup.device_descriptor = Arc::new(|adapter| wgpu::DeviceDescriptor {
            required_limits: adapter.limits(),
            ..Default::default()
        });
    }
    configuration
}

/// Paints the one frame that a pass may show, over `rect`.
pub(crate) fn frame(painter: &Painter, rect: Rect, frame: &Arc<Frame>) {
    painter.rect_filled(rect, 0, color32(frame.background));
    let mut painted = 0;
    let mut textures = Vec::new();
    for layer in frame.layers() {
        match layer {
            Layer::Marks(run) => {
                let marks = painted..painted + run.len();
                painted = marks.end;
                let run = gpu::Run { frame: frame.clone(), rect, marks };
                painter.add(Callback::new_paint_callback(rect, run));
            }
            Layer::Polygon(shape) => {
                let mut mesh = polygon::fill(&shape.rings, color32(shape.color));
                mesh.translate(rect.min.to_vec2());
                painter.add(mesh);
                let Some(edge) = shape.edge else { continue };
                for ring in &shape.rings {
                    let corners = ring.iter().map(|&corner| rect.min + Vec2::from(corner));
                    let pen = egui::Stroke::new(edge.width, color32(edge.color));
                    painter.add(egui::Shape::closed_line(corners.collect(), pen));
                }
            }
            Layer::Image(image) => {
                let pixels = egui::ColorImage::from_rgba_unmultiplied(
                    image.size(),
                    bytemuck::cast_slice(&image.pixels),
                );
                let texture =
                    painter.ctx().load_texture("grid", pixels, egui::TextureOptions::LINEAR);
                let [min, max] = image.corners.map(|corner| rect.min + Vec2::from(corner));
                let whole = Rect::from_min_size(egui::Pos2::ZERO, Vec2::splat(1.0));
                painter.image(texture.id(), Rect { min, max }, whole, egui::Color32::WHITE);
                textures.push(texture);
            }
            Layer::Text(text) => {
                let anchor = match text.align {
                    Align::Left => Align2::LEFT_CENTER,
                    Align::Center => Align2::CENTER_CENTER,
                    Align::Right => Align2::RIGHT_CENTER,
                };
                // Each size fills more of the font atlas, so sizes are rounded and bounded.
                let font =
                    FontId::proportional(((text.size * 2.0).floor() / 2.0).clamp(1.0, 256.0));
                let at = rect.min + Vec2::from(text.position);
                painter.text(at, anchor, &text.content, font, color32(text.color));
            }
        }
    }
    // A texture is freed with its last handle, so these are kept until the next frame's replace them.
    painter.ctx().data_mut(|data| data.insert_temp(egui::Id::unique("canvas images"), textures));
}

/// Pixels as a texture, for small pictures beside the canvas.
pub(crate) fn texture(ctx: &egui::Context, name: &str, raster: &Raster) -> egui::TextureHandle {
    let size = raster.size().map(|side| side as usize);
    let image = egui::ColorImage::from_rgba_premultiplied(size, raster.rgba());
    ctx.load_texture(name, image, egui::TextureOptions::LINEAR)
}
