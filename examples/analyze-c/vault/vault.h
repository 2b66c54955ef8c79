#include <tee_internal_api.h>

enum { CMD_LOAD, CMD_EXPORT, CMD_LABEL };

#define VAULT_PARAM_TYPES \
	TEE_PARAM_TYPES(TEE_PARAM_TYPE_MEMREF_INPUT, TEE_PARAM_TYPE_MEMREF_OUTPUT, \
			TEE_PARAM_TYPE_NONE, TEE_PARAM_TYPE_NONE)

TEE_Result load_key(TEE_Param params[4]);
TEE_Result export_key(TEE_Param params[4]);
TEE_Result set_label(TEE_Param params[4]);
