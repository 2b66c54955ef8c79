// What the C library does to data, for both sets of rules.
import { list, type TraceRules } from "./rule-data.js";

export const LIBC: TraceRules = {
  sinks: [
    { call: list("memcpy memmove mempcpy __builtin_memcpy"), argument: 2, use: "size", buffers: [0, 1] },
    { call: "bcopy", argument: 2, use: "size", buffers: [0, 1] },
    {
      call: list("memset __builtin_memset strncpy stpncpy strncat strlcpy strlcat"),
      argument: 2,
      use: "size",
      buffers: [0],
    },
    { call: list("bzero explicit_bzero snprintf vsnprintf"), argument: 1, use: "size", buffers: [0] },
    { call: list("memcmp bcmp"), argument: 2, use: "size", buffers: [0, 1] },
    { call: "memchr", argument: 2, use: "size", buffers: [0] },
    { call: list("malloc alloca __builtin_alloca"), argument: 0, use: "allocation" },
    { call: list("realloc calloc memalign aligned_alloc"), argument: 1, use: "allocation" },
    { call: "calloc", argument: 0, use: "allocation" },
  ],
  passes: [
    { call: list("memcpy memmove mempcpy __builtin_memcpy"), how: "copy", to: 0, from: 1, size: 2 },
    { call: "bcopy", how: "copy", to: 1, from: 0, size: 2 },
    { call: list("memset __builtin_memset"), how: "fill", to: 0, size: 2 },
    { call: list("bzero explicit_bzero"), how: "fill", to: 0, size: 1 },
    { call: list("strcpy stpcpy"), how: "copy-text", to: 0, from: 1 },
    { call: list("strncpy stpncpy strlcpy"), how: "copy-text", to: 0, from: 1, size: 2 },
    { call: "strcat", how: "append", to: 0, from: 1 },
    { call: list("strncat strlcat"), how: "append", to: 0, from: 1, size: 2 },
    { call: list("sprintf vsprintf"), how: "format", to: 0, format: 1 },
    { call: list("snprintf vsnprintf"), how: "format", to: 0, size: 1, format: 2 },
    { call: "asprintf", how: "duplicate", to: 0, format: 1 },
    { call: "sscanf", how: "scan", from: 0, format: 1 },
    { call: list("strdup realpath"), how: "duplicate", from: 0 },
    { call: "strndup", how: "duplicate", from: 0, size: 1 },
    { call: list("malloc alloca __builtin_alloca"), how: "allocate", size: 0 },
    { call: list("memalign aligned_alloc"), how: "allocate", size: 1 },
    { call: "calloc", how: "allocate", size: 0, times: 1 },
    { call: "realloc", how: "allocate", from: 0, size: 1 },
    { call: list("strlen strspn strcspn"), how: "length", from: 0 },
    { call: "strnlen", how: "length", from: 0, size: 1 },
    {
      call: list("atoi atol atoll atof strtol strtoll strtoul strtoull strtod strtoimax strtoumax"),
      how: "number",
      from: 0,
    },
    { call: list("ntoh* hton* be16toh be32toh be64toh le16toh le32toh le64toh htobe* htole*"), how: "same", from: 0 },
    {
      call: list("__builtin_bswap* bswap_* tolower toupper abs labs llabs ROUNDUP* ROUNDDOWN* DIV_ROUND_UP"),
      how: "same",
      from: 0,
    },
    {
      call: list("strchr strrchr strstr strcasestr strpbrk memchr memmem strtok strtok_r basename dirname"),
      how: "find",
      from: 0,
    },
    { call: list("strcmp strcasecmp"), how: "equals" },
    { call: list("strchr strstr strpbrk"), how: "excludes", from: 0 },
    { call: list("isalnum isalpha isdigit isxdigit isupper islower"), how: "classify", from: 0 },
    { call: list("MIN min MIN_UNSAFE fmin"), how: "min" },
    { call: list("ADD_OVERFLOW __builtin_add_overflow"), how: "add", to: 2 },
    { call: list("SUB_OVERFLOW __builtin_sub_overflow"), how: "subtract", to: 2 },
    { call: list("MUL_OVERFLOW __builtin_mul_overflow"), how: "multiply", to: 2 },
  ],
  exits: list("exit _exit _Exit abort err errx longjmp siglongjmp panic __builtin_trap __builtin_unreachable"),
  asserts: ["assert"],
  harmless: list(`
    free close fclose pclose fflush ferror feof puts fputs putchar putc fputc perror printf fprintf strncmp strncasecmp
    isspace isprint ispunct iscntrl isascii sleep usleep time
    LIST_* SLIST_* TAILQ_* STAILQ_* SIMPLEQ_* va_start va_end va_copy static_assert _Static_assert`),
  constants: { NULL: 0, EXIT_SUCCESS: 0, EXIT_FAILURE: 1, EOF: -1, TRUE: 1, FALSE: 0, UINT8_MAX: 255, UCHAR_MAX: 255 },
  failures: list("*ERROR* *_ERR_* ERR_* *FAIL* EINVAL ERANGE ENOMEM ENOSPC EOVERFLOW E2BIG EFAULT EMSGSIZE EIO EPERM"),
};
