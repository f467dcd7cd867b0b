//! Marks as GPU instances: one upload a frame, and one draw call for each run of them.

use std::ops::Range;
use std::sync::Arc;

use eframe::egui::{PaintCallbackInfo, Rect, epaint};
use eframe::egui_wgpu::{CallbackResources, CallbackTrait, RenderState, ScreenDescriptor};
use eframe::wgpu;
use impel_picture::{Frame, Mark};

const STRIDE: usize = size_of::<Mark>();

struct Gpu {
    pipeline: wgpu::RenderPipeline,
    canvas: wgpu::Buffer,
    bindings: wgpu::BindGroup,
    marks: wgpu::Buffer,
    is_linear: bool,
}

/// Makes the pipeline that [`Run`]s are drawn with.
pub(crate) fn install(state: &RenderState) {
    let device = &state.device;
    let module = device.create_shader_module(wgpu::include_wgsl!("marks.wgsl"));
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("marks"),
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: Some("place"),
            compilation_options: Default::default(),
            buffers: &[Some(wgpu::VertexBufferLayout {
                array_stride: STRIDE as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &wgpu::vertex_attr_array![
                    0 => Float32x2, 1 => Float32x2, 2 => Float32x3, 3 => Unorm8x4, 4 => Uint32
                ],
            })],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: Some("shade"),
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState {
                format: state.target_format,
                blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                write_mask: wgpu::ColorWrites::ALL,
            })],
        }),
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let canvas = buffer(device, wgpu::BufferUsages::UNIFORM, 16);
    let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some("marks"),
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry { binding: 0, resource: canvas.as_entire_binding() }],
    });
    let marks = buffer(device, wgpu::BufferUsages::VERTEX, 1 << 16);
    let gpu = Gpu { pipeline, canvas, bindings, marks, is_linear: state.target_format.is_srgb() };
    state.renderer.write().callback_resources.insert(gpu);
}

fn buffer(device: &wgpu::Device, usage: wgpu::BufferUsages, size: u64) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("marks"),
        size,
        usage: usage | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}

/// Some marks of a frame that fills `rect`. The first run uploads them all.
pub(super) struct Run {
    pub frame: Arc<Frame>,
    pub rect: Rect,
    pub marks: Range<usize>,
}

impl CallbackTrait for Run {
    fn prepare(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        screen: &ScreenDescriptor,
        _: &mut wgpu::CommandEncoder,
        resources: &mut CallbackResources,
    ) -> Vec<wgpu::CommandBuffer> {
        let Some(gpu) = resources.get_mut::<Gpu>().filter(|_| self.marks.start == 0) else {
            return Vec::new();
        };
        // Marks past the largest buffer that the device allows are left out.
        let most = device.limits().max_buffer_size;
        let marks = self.frame.marks();
        let count = (marks.len() as u64).min(most / STRIDE as u64) as usize;
        let bytes: &[u8] = bytemuck::cast_slice(&marks[..count]);
        if gpu.marks.size() < bytes.len() as u64 {
            let size = (bytes.len() as u64).next_power_of_two().min(most);
            gpu.marks = buffer(device, wgpu::BufferUsages::VERTEX, size);
        }
        queue.write_buffer(&gpu.marks, 0, bytes);

        let scale = screen.pixels_per_point;
        let view = epaint::ViewportInPixels::from_points(&self.rect, scale, screen.size_in_pixels);
        let canvas = [view.width_px as f32, view.height_px as f32, scale, f32::from(gpu.is_linear)];
        queue.write_buffer(&gpu.canvas, 0, bytemuck::cast_slice(&canvas));
        Vec::new()
    }

    fn paint(
        &self,
        _: PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        resources: &CallbackResources,
    ) {
        let Some(gpu) = resources.get::<Gpu>() else { return };
        let end = self.marks.end.min(gpu.marks.size() as usize / STRIDE);
        if self.marks.start < end {
            pass.set_pipeline(&gpu.pipeline);
            pass.set_bind_group(0, &gpu.bindings, &[]);
            // WebGL2 cannot start at a later instance, so the buffer's slice starts there.
            pass.set_vertex_buffer(0, gpu.marks.slice((self.marks.start * STRIDE) as u64..));
            pass.draw(0..4, 0..(end - self.marks.start) as u32);
        }
    }
}
