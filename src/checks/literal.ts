const isWordCharacter = (character = ''): boolean => /[\w$]/.test(character);

/** Whether the text holds the literal as whole words: `any` is not in `many`. */
export function hasLiteral(text: string, literal: string): boolean {
  const [joinsLeft, joinsRight] = [isWordCharacter(literal[0]), isWordCharacter(literal.at(-1))];
  for (let at = text.indexOf(literal); at >= 0; at = text.indexOf(literal, at + 1)) {
    const isPart =
      (joinsLeft && isWordCharacter(text[at - 1])) || (joinsRight && isWordCharacter(text[at + literal.length]));
    if (!isPart) return true;
  }
  return false;
}
