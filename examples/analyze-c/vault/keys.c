#include "vault.h"

static uint8_t master_key[32];
static char label[64];

TEE_Result load_key(TEE_Param params[4])
{
	size_t length = params[0].memref.size;

	if (length == 0)
		return TEE_ERROR_BAD_PARAMETERS;
	TEE_MemMove(master_key, params[0].memref.buffer, length);
	return TEE_SUCCESS;
}

TEE_Result export_key(TEE_Param params[4])
{
	if (params[1].memref.size < sizeof(master_key))
		return TEE_ERROR_SHORT_BUFFER;
	TEE_MemMove(params[1].memref.buffer, master_key,
		    sizeof(master_key));
	return TEE_SUCCESS;
}

TEE_Result set_label(TEE_Param params[4])
{
	size_t length = params[0].memref.size;

	if (length >= sizeof(label))
		return TEE_ERROR_EXCESS_DATA;
	TEE_MemMove(label, params[0].memref.buffer, length);
	label[length] = '\0';
	return TEE_SUCCESS;
}
