// Input past one of these is refused before it is read. docs/configuration.md lists them.
export const MAX_CONFIG_BYTES = 64 * 1024;
export const MAX_SIGNERS_BYTES = 256 * 1024;
export const MAX_STATEMENT_BYTES = 4 * 1024 * 1024;
export const MAX_SIGNATURE_BYTES = 16 * 1024;
/** A signature file that carries its statement. */
export const MAX_CARRIER_BYTES = 1024 * 1024;
export const MAX_ATTRIBUTES_BYTES = 1024 * 1024;
export const MAX_REASON_CHARACTERS = 2000;
export const MAX_PROTECTED_FILES = 10_000;
export const MAX_REACHED_PATHS = 10_000;
export const MAX_FOLDER_DEPTH = 256;
export const MAX_FOLDERS = 250_000;
export const MAX_TREE_ENTRIES = 2_000_000;
export const MAX_SIGNATURES = 100;

// Past one of these, an approval applies only to the exact file that it was signed for. docs/formats.md lists them.
export const MAX_MERGED_BYTES = 1024 * 1024;
export const MAX_MERGED_LINES = 10_000;
export const MAX_SCOPE_CHARACTERS = 8 * 1024 * 1024;
export const MAX_PLACED_LINES = 5000;
