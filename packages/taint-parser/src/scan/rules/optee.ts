// Trusted applications on the GlobalPlatform TEE Internal Core API.
import { list, type TraceRules } from "./rule-data.js";

/** `(operation, input, length, output, …)`. The operation's mode says which way the first three go. */
const CIPHERS = list("TEE_CipherUpdate TEE_CipherDoFinal TEE_AEUpdate TEE_AEEncryptFinal");
const DECRYPTS = "TEE_AEDecryptFinal";
const DIGESTS = list("TEE_DigestDoFinal TEE_MACComputeFinal");
/** `(operation, attributes, count, input, length, output, …)`. */
const ASYMMETRIC = list("TEE_AsymmetricEncrypt TEE_AsymmetricSignDigest");
const ASYMMETRIC_DECRYPTS = "TEE_AsymmetricDecrypt";
/** The other functions of the API. They take no buffer of the caller's with its length, and move no data. */
const HARMLESS = `
  TEE_Free TEE_Wait TEE_Get* TEE_Set* TEE_Allocate* TEE_Free* TEE_Close* TEE_Reset* TEE_Restrict* TEE_Copy* TEE_Populate*
  TEE_InitValueAttribute TEE_GenerateKey TEE_DeriveKey TEE_IsAlgorithmSupported TEE_CheckMemoryAccessRights
  TEE_SeekObjectData TEE_TruncateObjectData TEE_StartP* TEE_OpenTASession TEE_InvokeTACommand TEE_MaskCancellation
  TEE_UnmaskCancellation TEE_BigInt* TEE_PARAM_TYPE*`;
const COMPARISONS = list("TEE_MemCompare consttime_memcmp memcmp bcmp strcmp strncmp strcasecmp strncasecmp strstr");

export const OPTEE: TraceRules = {
  reports: {
    size: "weak_input_validation",
    index: "weak_input_validation",
    allocation: "weak_input_validation",
    output: "unencrypted_output",
    shared: "shared_memory_overwrite",
  },
  sources: [
    { type: "TEE_Param", field: "value.a", holds: "number", visible: true },
    { type: "TEE_Param", field: "value.b", holds: "number", visible: true },
    { type: "TEE_Param", field: "memref.size", holds: "size" },
    { type: "TEE_Param", field: "memref.buffer", holds: "shared", visible: true },
    { call: "TEE_ReadObjectData", into: 1, size: 2, countInto: 3, kind: "secret", doubt: "unnamed" },
    {
      call: list("TEE_GetObjectBufferAttribute TEE_GetObjectValueAttribute"),
      into: 2,
      kind: "secret",
      unless: list(
        "TEE_ATTR_RSA_MODULUS TEE_ATTR_RSA_PUBLIC* TEE_ATTR_ECC_PUBLIC* TEE_ATTR_ECC_CURVE TEE_ATTR_DH_PUBLIC* TEE_ATTR_DH_PRIME TEE_ATTR_DH_SUBPRIME TEE_ATTR_DH_BASE TEE_ATTR_DH_X_BITS TEE_ATTR_DSA_PUBLIC* TEE_ATTR_DSA_PRIME TEE_ATTR_DSA_SUBPRIME TEE_ATTR_DSA_BASE TEE_ATTR_ED448_PUBLIC* TEE_ATTR_X448_PUBLIC* TEE_ATTR_ED25519_PUBLIC* TEE_ATTR_X25519_PUBLIC*",
      ),
    },
  ],
  sinks: [
    { call: list("TEE_MemMove TEE_MemCompare consttime_memcmp"), argument: 2, use: "size", buffers: [0, 1] },
    { call: "TEE_MemFill", argument: 2, use: "size", buffers: [0] },
    { call: list("TEE_GenerateRandom memzero_explicit"), argument: 1, use: "size", buffers: [0] },
    {
      call: [
        ...list(
          "TEE_ReadObjectData TEE_WriteObjectData TEE_DigestUpdate TEE_MACUpdate TEE_MACCompareFinal TEE_RenamePersistentObject TEE_BigIntConvertFromOctetString",
        ),
        DECRYPTS,
        ...CIPHERS,
        ...DIGESTS,
      ],
      argument: 2,
      use: "size",
      buffers: [1],
    },
    {
      call: [...ASYMMETRIC, ASYMMETRIC_DECRYPTS, "TEE_AsymmetricVerifyDigest", "TEE_MACCompareFinal"],
      argument: 4,
      use: "size",
      buffers: [3],
    },
    {
      call: ["TEE_AsymmetricVerifyDigest", DECRYPTS, "TEE_CreatePersistentObject"],
      argument: 6,
      use: "size",
      buffers: [5],
    },
    { call: list("TEE_OpenPersistentObject TEE_CreatePersistentObject"), argument: 2, use: "size", buffers: [1] },
    { call: [...CIPHERS, DECRYPTS, ...DIGESTS], argument: 4, byPointer: true, use: "size", buffers: [3] },
    {
      call: [...ASYMMETRIC, ASYMMETRIC_DECRYPTS, "TEE_AEEncryptFinal"],
      argument: 6,
      byPointer: true,
      use: "size",
      buffers: [5],
    },
    { call: "TEE_GetObjectBufferAttribute", argument: 3, byPointer: true, use: "size", buffers: [2] },
    { call: list("TEE_CipherInit TEE_MACInit TEE_AEInit TEE_AEUpdateAAD"), argument: 2, use: "size", buffers: [1] },
    { call: "TEE_InitRefAttribute", argument: 3, use: "size", buffers: [2] },
    { call: "TEE_Malloc", argument: 0, use: "allocation" },
    { call: "TEE_Realloc", argument: 1, use: "allocation" },
    { call: COMPARISONS, argument: 0, use: "compared" },
    { call: COMPARISONS, argument: 1, use: "compared" },
  ],
  propagators: [
    { call: "TEE_MemMove", how: "copy", to: 0, from: 1, size: 2 },
    { call: list("TEE_MemCompare consttime_memcmp"), how: "compare" },
    { call: "TEE_MemFill", how: "fill", to: 0, size: 2, value: 1 },
    { call: "TEE_GenerateRandom", how: "fill", to: 0, size: 1 },
    { call: "memzero_explicit", how: "fill", to: 0, size: 1, computes: "zero" },
    { call: "TEE_Malloc", how: "allocate", size: 0 },
    { call: "TEE_Realloc", how: "allocate", from: 0, size: 1 },
    { call: list("TEE_U16_* TEE_U32_* TEE_U64_*"), how: "same", from: 0 },
  ],
  sanitizers: [
    { call: CIPHERS, into: 3, from: 1, removes: "secret" },
    { call: [...DIGESTS], into: 3, removes: "secret" },
    { call: ASYMMETRIC, into: 5, from: 3, removes: "secret" },
    { call: DECRYPTS, into: 3, from: 1, removes: "nothing" },
    { call: ASYMMETRIC_DECRYPTS, into: 5, from: 3, removes: "nothing" },
  ],
  entries: list("TA_InvokeCommandEntryPoint TA_OpenSessionEntryPoint"),
  exits: ["TEE_Panic"],
  harmless: list(
    `${HARMLESS} EMSG IMSG DMSG FMSG MSG EMSG_RAW IMSG_RAW DMSG_RAW FMSG_RAW MSG_RAW DHEXDUMP COMPILE_TIME_ASSERT`,
  ),
  constants: { TEE_SUCCESS: 0, TEE_HANDLE_NULL: 0 },
  words: {
    secret: list("key keys secret secrets password passwords passwd pwd passphrase pin token seed privkey apikey"),
    about: list(`
      size sz len length bits bytes count num id ids index idx slot type kind class flags handle obj object op
      version status state info attr attrs name label loaded valid set ok tries attempts retries has is
      public pub encrypted enc wrapped sealed cipher hash hashed digest mac hmac signature sig`),
    measure: list("size sz len length count bits flags status state version type"),
    public: list(`
      size len length count max min limit version ver major minor status code result res rc ret error err ok flags mode
      message messages msg text greeting hello banner reply response help usage format fmt name names label prefix
      suffix id uuid type public pub hex digits table default`),
    cipher: list("encrypt enc cipher seal wrap hash digest hmac cmac mac sign aes sha sha1 sha256 sha512 chacha20"),
  },
};
