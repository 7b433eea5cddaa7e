// The facets that 分類語彙表 adds once it is installed: `key.category`, `case.を.section`.
import { t } from "../i18n.js";
import { view } from "./view.js";

const LEVELS = {
  category: t("category", "分類項目"),
  section: t("section", "中項目"),
  division: t("division", "部門"),
  class: t("class", "類"),
};
const EXAMPLES = { category: "1.4310", section: "1.43", division: "1.4", class: "1" };

export const isSenseFacet = (facet) =>
  /^(key|[LR]\d|case\..)\.(category|section|division|class)$/.test(facet);

/** Choices of level, as suffixes of a facet's name. */
export const senseLevels = () =>
  Object.entries(LEVELS)
    .filter(([level]) => view.facets.includes(`L5.${level}`))
    .map(([level, title]) => [
      `.${level}`,
      t(`Sense ${title} (${EXAMPLES[level]})`, `語義の${title}（${EXAMPLES[level]}）`),
    ]);

/** Those that are worth a place in a menu. */
export const senseFacets = () =>
  [
    ...Object.keys(LEVELS).map((level) => `key.${level}`),
    ...["case.を", "case.が", "case.に", "L2", "L1", "R1", "R2"].flatMap((word) => [
      `${word}.category`,
      `${word}.section`,
    ]),
  ].filter((facet) => view.facets.includes(facet));
