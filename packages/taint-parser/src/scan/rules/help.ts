// What each built-in rule means. The pages in docs/rules are written from this, and its examples are tests.
import type { Finding } from "@kit/core";
import type { RuleHelp } from "@kit/report";

const inMain = (lines: string): string => `int main(int argc, char **argv) {\n${lines}\n}`;
const inCommand = (lines: string): string =>
  `TEE_Result handle(TEE_Param params[4]) {\n${lines}\n  return TEE_SUCCESS;\n}`;

export const RULE_HELP: readonly Omit<RuleHelp, "page">[] = [
  {
    id: "buffer_overflow",
    summary: "Untrusted data can take a read or a write outside its buffer.",
    description:
      "Each access must keep 0 <= offset and offset + length <= size. The scan looks for an index, a length or a string that breaks this and still passes the checks on its way.",
    fix: "Compare the offset and the length with the buffer's own size before the access. Leave room for a string's null terminator, and reject negative numbers.",
    faulty: inMain(
      "  char name[16];\n  if (argc < 2 || strlen(argv[1]) > sizeof name) return 1;\n  strcpy(name, argv[1]);",
    ),
    right: inMain(
      "  char name[16];\n  if (argc < 2 || strlen(argv[1]) >= sizeof name) return 1;\n  strcpy(name, argv[1]);",
    ),
  },
  {
    id: "integer_overflow",
    summary: "Arithmetic on an untrusted number can wrap or be cut, and the result sizes or indexes memory.",
    description:
      "An allocation is then smaller than the code believes, or a check passes a value that it was meant to stop.",
    fix: "Bound the operands before the arithmetic, and not its result after it.",
    faulty: inMain(
      "  unsigned count;\n  if (fread(&count, 4, 1, stdin) != 1) return 1;\n  char *rows = malloc(count * 24u);",
    ),
    right: inMain(
      "  unsigned count;\n  if (fread(&count, 4, 1, stdin) != 1 || count > 1000) return 1;\n  char *rows = malloc(count * 24u);",
    ),
  },
  {
    id: "format_string",
    summary: "Untrusted text is the format of a function such as printf or syslog.",
    description: "With %s or %x in it the function reads memory that it was not given, and with %n it writes there.",
    fix: "Make the format a literal, and pass the text as an argument.",
    faulty: inMain("  if (argc > 1) printf(argv[1]);"),
    right: inMain('  if (argc > 1) printf("%s", argv[1]);'),
  },
  {
    id: "injection",
    summary: "Untrusted text becomes a command, a query or a path.",
    description:
      "Characters that are special to a shell, to SQL or in a path can then change what is run or opened. Text that is only digits is not reported. A path from the command line or the environment has low confidence.",
    fix: "Pass the text apart from the command, as an argument or a bound parameter. Otherwise accept only characters that are known to be harmless.",
    faulty: inMain(
      '  char command[64];\n  if (argc < 2) return 1;\n  snprintf(command, sizeof command, "ping %s", argv[1]);\n  return system(command);',
    ),
    right: inMain(
      '  char command[64];\n  if (argc < 2 || strspn(argv[1], "0123456789.") != strlen(argv[1])) return 1;\n  snprintf(command, sizeof command, "ping %s", argv[1]);\n  return system(command);',
    ),
  },
  {
    id: "weak_input_validation",
    summary:
      "A value or a size from the normal world can take an access outside its buffer, or is an allocation's size with no bound.",
    description:
      "The caller of a trusted application chooses every value and every memref's size. A memref is a buffer of just that size, for writes as for reads.",
    fix: "Compare the size with the application's own buffer before a copy in, and with what is written before a copy out.",
    faulty: inCommand("  char label[32];\n  TEE_MemMove(label, params[0].memref.buffer, params[0].memref.size);"),
    right: inCommand(
      "  char label[32];\n  if (params[0].memref.size > sizeof label) return TEE_ERROR_BAD_PARAMETERS;\n  TEE_MemMove(label, params[0].memref.buffer, params[0].memref.size);",
    ),
  },
  {
    id: "unencrypted_output",
    summary: "A secret goes to the normal world without passing a cipher, a digest or a signature.",
    description:
      "A secret is what secure storage or a key object gave, or what is named like one. The normal world reads all that is written to a memref or a value.",
    fix: "Give out only what is computed from the secret, or encrypt it first.",
    faulty: `static uint8_t device_key[16];\n\n${inCommand("  if (params[0].memref.size < 16) return TEE_ERROR_SHORT_BUFFER;\n  TEE_MemMove(params[0].memref.buffer, device_key, 16);")}`,
    right: `static uint8_t device_key[16];\nstatic TEE_OperationHandle wrap;\n\n${inCommand("  uint8_t sealed[16];\n  size_t size = sizeof sealed;\n  if (params[0].memref.size < 16) return TEE_ERROR_SHORT_BUFFER;\n  TEE_CipherDoFinal(wrap, device_key, 16, sealed, &size);\n  TEE_MemMove(params[0].memref.buffer, sealed, 16);")}`,
  },
  {
    id: "shared_memory_overwrite",
    summary: "Shared memory is compared, changed in place, or read again after a check.",
    description:
      "The normal world can change a memref's memory at any time, so what was checked need not be what is used.",
    fix: "Copy the memory once to a buffer of the application's own, and use only the copy.",
    faulty: inCommand(
      '  if (params[0].memref.size != 4) return TEE_ERROR_BAD_PARAMETERS;\n  if (TEE_MemCompare(params[0].memref.buffer, "OPEN", 4)) return TEE_ERROR_BAD_FORMAT;',
    ),
    right: inCommand(
      '  char word[4];\n  if (params[0].memref.size != 4) return TEE_ERROR_BAD_PARAMETERS;\n  TEE_MemMove(word, params[0].memref.buffer, 4);\n  if (TEE_MemCompare(word, "OPEN", 4)) return TEE_ERROR_BAD_FORMAT;',
    ),
  },
];

/** From the package's root. */
export const pageOf = (rule: string): string => `docs/rules/${rule}.md`;

/** That of the rules which these findings have. */
export function helpFor(findings: readonly Finding[]): RuleHelp[] {
  const used = new Set(findings.flatMap(({ rule_matches: rules }) => rules.rule_id));
  return RULE_HELP.filter(({ id }) => used.has(id)).map((help) => ({
    ...help,
    page: `@kit/taint-parser/${pageOf(help.id)}`,
  }));
}
