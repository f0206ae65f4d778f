export const FORGES = ['github', 'gitea', 'gitlab'] as const;

export interface ReviewPageSettings {
  /** Where the team has published the page. */
  url: string;
  /** The repository's web address. */
  repository?: string;
  forge: (typeof FORGES)[number];
}
