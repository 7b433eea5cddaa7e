// Stamps the points straight into pixels. That needs no WebGL, and is quicker than canvas paths.
import { channels, OTHER, UNCOUNTED } from "../colours.js";

const UNSELECTED = channels(UNCOUNTED);
// A selected point that is grey anyway would be lost among the unselected.
const SELECTED_GREY = "#8a8880";
const GREYS = [OTHER, UNCOUNTED];

export function paintDots(context, camera, { points, codes, colours, selected }, radius) {
  const { width, height } = context.canvas;
  const ratio = width / camera.width;
  const image = context.createImageData(width, height);
  const pixels = image.data.fill(255);
  const { reach, offsets, covers } = disc(radius * ratio, width);
  const palette = colours.map((colour) =>
    channels(selected && GREYS.includes(colour) ? SELECTED_GREY : colour),
  );
  const [originLeft, originTop] = camera.toScreen(0, 0).map((part) => part * ratio);
  const scale = camera.scale * ratio;

  function stamp(at, [red, green, blue]) {
    const left = Math.round(originLeft + points.x[at] * scale);
    const top = Math.round(originTop - points.y[at] * scale);
    if (left < reach || top < reach || left >= width - reach || top >= height - reach) return;
    const centre = 4 * (top * width + left);
    for (let part = 0; part < offsets.length; part++) {
      const pixel = centre + offsets[part];
      pixels[pixel] += (red - pixels[pixel]) * covers[part];
      pixels[pixel + 1] += (green - pixels[pixel + 1]) * covers[part];
      pixels[pixel + 2] += (blue - pixels[pixel + 2]) * covers[part];
    }
  }

  const count = points.x.length;
  if (selected) for (let at = 0; at < count; at++) if (!selected[at]) stamp(at, UNSELECTED);
  // Files are often sorted by a column. A prime stride keeps its last value from covering the rest.
  for (let step = 0; step < count; step++) {
    const at = (step * 1000003) % count;
    if (!selected || selected[at]) stamp(at, palette[codes[at]]);
  }
  context.putImageData(image, 0, 0);
}

/** The pixels of a soft-edged dot: their offsets from its centre, and how much it covers each. */
function disc(radius, width) {
  const reach = Math.ceil(radius);
  const [offsets, covers] = [[], []];
  for (let down = -reach; down <= reach; down++) {
    for (let right = -reach; right <= reach; right++) {
      const cover = Math.min(radius + 0.5 - Math.hypot(down, right), 1);
      if (cover > 0.15) {
        offsets.push(4 * (down * width + right));
        covers.push(0.82 * cover);
      }
    }
  }
  return { reach, offsets: Int32Array.from(offsets), covers: Float32Array.from(covers) };
}
