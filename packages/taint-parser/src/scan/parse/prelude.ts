// What the analysis needs of the headers that are seldom in the folder.
import type { CType } from "./types.js";
import { INT, LONG, SIZE, UNSIGNED } from "./types.js";

/** It is a union in its header. Here its two halves lie apart, so that each is a source of its own. */
export const TEE_PARAMETER = "TEE_Param";

export const PRELUDE: string = `
typedef struct { struct { void *buffer; size_t size; } memref; struct { uint32_t a, b; } value; } ${TEE_PARAMETER};
typedef uint32_t TEE_Result, socklen_t;
struct iovec { void *iov_base; size_t iov_len; };
struct msghdr { void *msg_name; socklen_t msg_namelen; struct iovec *msg_iov; size_t msg_iovlen; void *msg_control; size_t msg_controllen; int msg_flags; };
size_t strlen(), strnlen(), strspn(), strcspn(), strlcpy(), strlcat(), fread(), fwrite();
ssize_t read(), pread(), recv(), recvfrom(), recvmsg(), readlink(), write(), send(), getline(), getdelim();
int atoi(), abs(), getchar(), getc(), fgetc(), snprintf(), sprintf(), vsnprintf();
long atol(), atoll(), strtol(), strtoll(), ftell(), ftello(), lseek();
unsigned long strtoul(), strtoull();
uint16_t ntohs(), htons(), be16toh(), le16toh(), bswap_16(), __builtin_bswap16();
uint32_t ntohl(), htonl(), be32toh(), le32toh(), bswap_32(), __builtin_bswap32();
uint64_t be64toh(), le64toh(), bswap_64(), __builtin_bswap64();
char *strchr(), *strrchr(), *strstr(), *strpbrk(), *strtok(), *strdup(), *getenv();
`;

/** The limits of C and POSIX, as Linux has them. -1 of an unsigned type is its largest value. */
export const LIMITS: Readonly<Record<string, readonly [value: number, type: CType] | undefined>> = {
  CHAR_BIT: [8, INT],
  PATH_MAX: [4096, INT],
  MAXPATHLEN: [4096, INT],
  NAME_MAX: [255, INT],
  LINE_MAX: [2048, INT],
  BUFSIZ: [8192, INT],
  INET_ADDRSTRLEN: [16, INT],
  INET6_ADDRSTRLEN: [46, INT],
  IFNAMSIZ: [16, INT],
  NI_MAXHOST: [1025, INT],
  NI_MAXSERV: [32, INT],
  INT8_MAX: [127, INT],
  INT16_MAX: [32767, INT],
  SHRT_MAX: [32767, INT],
  UINT16_MAX: [65535, INT],
  USHRT_MAX: [65535, INT],
  INT_MAX: [2 ** 31 - 1, INT],
  INT32_MAX: [2 ** 31 - 1, INT],
  INT_MIN: [-(2 ** 31), INT],
  INT32_MIN: [-(2 ** 31), INT],
  UINT_MAX: [2 ** 32 - 1, UNSIGNED],
  UINT32_MAX: [2 ** 32 - 1, UNSIGNED],
  ...Object.fromEntries(["SIZE_MAX", "ULONG_MAX", "ULLONG_MAX", "UINT64_MAX"].map((name) => [name, [-1, SIZE]])),
  // The nearest that a double can hold.
  ...Object.fromEntries(
    ["SSIZE_MAX", "LONG_MAX", "LLONG_MAX", "INT64_MAX"].map((name) => [name, [2 ** 63 - 1024, LONG]]),
  ),
};
