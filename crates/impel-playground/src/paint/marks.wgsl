// One quad for each mark. `coverage` repeats `impel_picture::Mark::coverage`, so that the window
// shows what an exported picture does. Nothing here is beyond WebGL2.

struct Canvas {
    // In physical pixels.
    size: vec2<f32>,
    pixels_per_point: f32,
    // 1 if the target converts from linear light to sRGB.
    is_linear: f32,
}

@group(0) @binding(0) var<uniform> canvas: Canvas;

const DART = 1u;
const BOX = 2u;
const LINE = 3u;
const GLOW = 4u;

struct Quad {
    @builtin(position) position: vec4<f32>,
    // Along the mark's axis and across it, in pixels from its centre.
    @location(0) local: vec2<f32>,
    // Reach, breadth and stroke.
    @location(1) @interpolate(flat, either) sizes: vec3<f32>,
    @location(2) @interpolate(flat, either) color: vec4<f32>,
    @location(3) @interpolate(flat, either) shape: u32,
    // 0 for light, which hides nothing of what is under it.
    @location(4) @interpolate(flat, either) hides: f32,
}

@vertex
fn place(
    @builtin(vertex_index) corner: u32,
    @location(0) center: vec2<f32>,
    @location(1) axis: vec2<f32>,
    @location(2) points: vec3<f32>,
    @location(3) color: vec4<f32>,
    @location(4) shape_and_blend: u32,
) -> Quad {
    let shape = shape_and_blend & 0xffffu;
    let sizes = points * canvas.pixels_per_point;
    var half = vec2(sizes.x);
    if shape == BOX {
        half = sizes.xy;
    } else if shape == LINE {
        half = vec2(sizes.x + sizes.y, sizes.y);
    } else if shape == DART {
        half = vec2(sizes.x, 0.6 * sizes.x + 0.25);
    }
    let sign = vec2(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0;
    // The soft edge reaches half a pixel out.
    let local = sign * (half + 0.5);
    let pixel = center * canvas.pixels_per_point + axis * local.x + vec2(-axis.y, axis.x) * local.y;
    let clip = pixel / canvas.size * 2.0 - 1.0;
    return Quad(vec4(clip.x, -clip.y, 0.0, 1.0), local, sizes, color, shape, f32(shape == shape_and_blend));
}

fn within(distance: f32) -> f32 {
    return clamp(0.5 - distance, 0.0, 1.0);
}

fn coverage(quad: Quad) -> f32 {
    let along = quad.local.x;
    let across = abs(quad.local.y);
    let reach = quad.sizes.x;
    let breadth = quad.sizes.y;
    let stroke = quad.sizes.z;
    var distance = length(quad.local) - reach;
    if quad.shape == DART {
        let side = (along - reach) * 0.31622776 + across * 0.9486833;
        let tail = (along + 0.4 * reach) * -0.8320503 - across * 0.5547002;
        distance = max(max(side, tail), distance);
    } else if quad.shape == BOX {
        if stroke == 0.0 {
            return (within(abs(along) - reach) - within(abs(along) + reach)) * within(across - breadth);
        }
        distance = max(abs(along) - reach, across - breadth);
    } else if quad.shape == LINE {
        let line = within(length(vec2(max(abs(along) - reach, 0.0), across)) - breadth);
        if stroke == 0.0 {
            return line;
        }
        let periods = (along + reach) / (2.0 * stroke) - 0.25;
        return line * within((abs(periods - round(periods)) * 2.0 - 0.5) * stroke);
    } else if quad.shape == GLOW {
        let left = max(1.0 - length(quad.local) / reach, 0.0);
        return left * left;
    }
    return within(distance) - select(0.0, within(distance + stroke), stroke > 0.0);
}

@fragment
fn shade(quad: Quad) -> @location(0) vec4<f32> {
    let srgb = quad.color.rgb;
    let light = select(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, srgb < vec3(0.04045));
    let alpha = quad.color.a * coverage(quad);
    return vec4(mix(srgb, light, canvas.is_linear) * alpha, alpha * quad.hides);
}
