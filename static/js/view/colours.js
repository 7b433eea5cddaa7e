// From the palettes of Okabe and Ito and of Paul Tol, which colour-blind readers can tell apart.
const PALETTE = [
  "#0072b2",
  "#e69f00",
  "#009e73",
  "#cc79a7",
  "#56b4e9",
  "#d55e00",
  "#332288",
  "#b8ae2c",
  "#882255",
  "#333333",
];
// Past the palette come colours as far from it and from each other as so many can be.
const CLUSTER_COLOURS = [
  ...PALETTE,
  ...["#55ddcc", "#116600", "#8866ff", "#ff99ff", "#7722bb", "#bb33aa"],
  ...["#cc0044", "#885500", "#00bb33", "#22ee77", "#ff8877", "#775588"],
  ...["#661100", "#cc66ee", "#005566", "#7788cc", "#337766", "#4455dd"],
  ...["#bbaaff", "#661177", "#554400", "#ff66cc", "#66bb88", "#aa5566"],
  ...["#ee4466", "#668800", "#ddcc00", "#0033bb", "#0099ff", "#3399aa"],
];
export const OTHER = "#b4b2ab";
export const UNCOUNTED = "#dad8d2";

export const clusterColour = (number) => CLUSTER_COLOURS[(number - 1) % CLUSTER_COLOURS.length];

/** A colour for each value: a ramp for many numbers, such as years, else one for the commonest. */
export function coloursOf(facet, { values, counts }) {
  if (facet === "cluster") return values.map(clusterColour);
  const filled = [...values.keys()].filter((code) => values[code] !== "");
  const colours = values.map(() => OTHER);
  const numbers = values.map(facet.startsWith("year.") ? Number.parseFloat : Number);
  if (filled.length > PALETTE.length && filled.every((code) => Number.isFinite(numbers[code]))) {
    const [low, high] = [numbers[filled[0]], numbers[filled.at(-1)]];
    for (const code of filled) colours[code] = ramp((numbers[code] - low) / (high - low || 1));
    return colours;
  }
  const commonest = filled.sort((a, b) => counts[b] - counts[a]).slice(0, PALETTE.length);
  for (const [rank, code] of commonest.sort((a, b) => a - b).entries()) {
    colours[code] = PALETTE[rank];
  }
  return colours;
}

export const channels = (hex) => [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));

/** Dark blue through teal to yellow: lightness rises all the way, so it reads in grey too. */
function ramp(share) {
  const [from, to] = share < 0.5 ? ["#33206e", "#1f918c"] : ["#1f918c", "#e8c520"];
  const along = share < 0.5 ? 2 * share : 2 * share - 1;
  const mixed = channels(from).map((start, at) => start + along * (channels(to)[at] - start));
  return `#${mixed.map((part) => Math.round(part).toString(16).padStart(2, "0")).join("")}`;
}
