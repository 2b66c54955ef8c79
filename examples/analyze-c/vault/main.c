/* A small trusted application with planted faults. Do not use it. */
#include "vault.h"

static TEE_Result key_command(uint32_t command, TEE_Param params[4])
{
	if (command == CMD_LOAD)
		return load_key(params);
	return export_key(params);
}

TEE_Result TA_InvokeCommandEntryPoint(void *session, uint32_t command,
				      uint32_t param_types, TEE_Param params[4])
{
	if (param_types != VAULT_PARAM_TYPES)
		return TEE_ERROR_BAD_PARAMETERS;
	if (command == CMD_LABEL)
		return set_label(params);
	return key_command(command, params);
}
