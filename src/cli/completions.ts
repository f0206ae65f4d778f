import { flagsOf } from './arguments.ts';
import type { Command } from './command.ts';

export const SHELLS = ['bash', 'zsh', 'fish'] as const;

const operandValues = ({ operands = [] }: Command): readonly string[] => operands[0]?.values ?? [];

/** A `case` over "<command> <previous word>" that sets $choices. Where it stays empty, the shell offers files. */
function choicesCase(commands: readonly Command[]): string {
  const branches = commands.flatMap((command) => {
    const flags = Object.entries(flagsOf(command));
    return [
      ...flags.flatMap(([name, { value, values = [] }]) =>
        value ? [`'${command.name} --${name}') choices='${values.join(' ')}' ;;`] : [],
      ),
      `'${command.name} '*) choices='${[...operandValues(command), ...flags.map(([name]) => `--${name}`)].join(' ')}' ;;`,
    ];
  });
  return [`' '*) choices='${commands.map(({ name }) => name).join(' ')} --help --version' ;;`, ...branches]
    .map((line) => `    ${line}`)
    .join('\n');
}

function bash(commands: readonly Command[]): string {
  return `_ruleseal() {
  local choices='' command=''
  ((COMP_CWORD < 2)) || command=\${COMP_WORDS[1]}
  case "$command \${COMP_WORDS[COMP_CWORD - 1]}" in
${choicesCase(commands)}
  esac
  COMPREPLY=($(compgen -W "$choices" -- "\${COMP_WORDS[COMP_CWORD]}"))
}
complete -o default -F _ruleseal ruleseal`;
}

function zsh(commands: readonly Command[]): string {
  return `#compdef ruleseal
_ruleseal() {
  local choices='' command=''
  ((CURRENT < 3)) || command=$words[2]
  case "$command $words[CURRENT-1]" in
${choicesCase(commands)}
  esac
  compadd -- \${=choices} || _files
}
compdef _ruleseal ruleseal`;
}

function fish(commands: readonly Command[]): string {
  const quote = (text: string): string => `'${text.replace(/['\\]/g, '\\$&')}'`;
  const lines = commands.flatMap((command) => {
    const within = `complete -c ruleseal -n '__fish_seen_subcommand_from ${command.name}'`;
    const operands = operandValues(command).join(' ');
    return [
      `complete -c ruleseal -n __fish_use_subcommand -f -a ${command.name} -d ${quote(command.summary)}`,
      ...(operands ? [`${within} -f -a ${quote(operands)}`] : []),
      ...Object.entries(flagsOf(command)).map(([name, { help, value, values }]) => {
        const takes = values ? ` -x -a ${quote(values.join(' '))}` : value ? ' -r' : '';
        return `${within} -l ${name}${takes} -d ${quote(help)}`;
      }),
    ];
  });
  return lines.join('\n');
}

export function completionScript(shell: string | undefined, commands: readonly Command[]): string {
  return (shell === 'fish' ? fish : shell === 'zsh' ? zsh : bash)(commands);
}
