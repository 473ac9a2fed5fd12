/** A person's standing in one project, from least to most. */
export const roles = ["viewer", "contributor", "developer", "maintainer"] as const;
export type Role = (typeof roles)[number];

/** The roles with both ends added: `anyone` holds no role, and an `admin` holds every role in every project. */
export const ranks = ["anyone", ...roles, "admin"] as const;
export type Rank = (typeof ranks)[number];

export function atLeast(held: Rank, needed: Rank): boolean {
  return ranks.indexOf(held) >= ranks.indexOf(needed);
}
