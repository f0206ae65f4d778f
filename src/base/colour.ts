import picocolors from 'picocolors';

const { NO_COLOR, FORCE_COLOR, TERM } = process.env;

/** Colours for text bound for the given stream: none in a pipe, on a dumb terminal or under NO_COLOR. */
export function coloursFor(stream: { isTTY?: boolean }): ReturnType<typeof picocolors.createColors> {
  const wanted = FORCE_COLOR ? FORCE_COLOR !== '0' : stream.isTTY === true && TERM !== 'dumb';
  return picocolors.createColors(wanted && !NO_COLOR);
}

export type Colours = ReturnType<typeof coloursFor>;
