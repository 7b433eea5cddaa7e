// How facets and their values read on the page.
import { language, t } from "../i18n.js";
import { isSenseFacet, senseFacets } from "./senses.js";
import { view } from "./view.js";

export const UNITS = [
  ["", t("Surface", "書字形")],
  [".lemma", t("Lemma", "語彙素")],
  [".pos", t("Part of speech", "品詞")],
];
export const POSITIONS = ["L3", "L2", "L1", "key", "R1", "R2", "R3"];

const NEGATION = {
  yes: t("negated", "否定あり"),
  no: t("not negated", "否定なし"),
  unknown: t("sentence cut off", "文末が文脈の外"),
};

/** Facets named `FAMILY.something` stand together in a menu, under these headings. */
const FAMILIES = {
  label: t("Labels", "ラベル"),
  suggested: t("Suggestions", "候補"),
  confidence: t("Confidence", "候補の確信度"),
  line: t("Notes and sample", "メモ・除外・標本"),
  column: t("Columns", "列"),
  case: t("Case slots", "格"),
  year: t("Years", "年代"),
};

export const facetTitle = (facet) => view.titles[facet]?.[language] ?? facet;

export function clusterName(number) {
  const { phrase, words } = view.clusters[number - 1] ?? { phrase: "", words: [] };
  return { phrase, words: words.join("・") };
}

export function valueTitle(facet, value) {
  if (facet === "cluster") return `${value}. ${clusterName(value).phrase}`;
  if (facet === "negated") return NEGATION[value];
  if (value === "") return t("(none)", "（なし）");
  return value.trim() ? value : t("(space)", "（空白）");
}

export function conditionTitle(condition, { clusterNames = true } = {}) {
  const fitting = view.facets.filter((facet) => condition.startsWith(`${facet}=`));
  const facet = fitting.sort((a, b) => b.length - a.length)[0];
  if (!facet) return condition;
  const value = condition.slice(facet.length + 1);
  if (facet === "cluster" && !clusterNames) return `${facetTitle(facet)} ${value}`;
  return `${facetTitle(facet)}: ${valueTitle(facet, value)}`;
}

export const choicesOf = (facets) => facets.map((facet) => [facet, facetTitle(facet)]);

export const familyChoices = () =>
  Object.entries(FAMILIES).map(([family, title]) => [
    title,
    choicesOf(
      view.facets.filter((facet) => facet.startsWith(`${family}.`) && !isSenseFacet(facet)),
    ),
  ]);

/** Every facet that is worth a place in a menu. */
export const facetChoices = () => [
  ...choicesOf(["cluster"]),
  ...familyChoices(),
  [t("Senses (分類語彙表)", "語義（分類語彙表）"), choicesOf(senseFacets())],
  [t("Sentence", "文"), choicesOf(["negated"])],
  ...UNITS.map(([suffix, title]) => [title, choicesOf(POSITIONS.map((each) => each + suffix))]),
];
