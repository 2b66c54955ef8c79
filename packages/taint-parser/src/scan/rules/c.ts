// Programs that read their arguments, the environment, files and sockets.
import { list, type TraceRules } from "./rule-data.js";

export const C: TraceRules = {
  reports: { size: "buffer_overflow", index: "buffer_overflow", arithmetic: "integer_overflow" },
  sources: [
    { function: "main", parameter: 1, holds: "strings", doubt: "own-user" },
    { function: "main", parameter: 2, holds: "strings", doubt: "own-user" },
    { variable: "optarg" },
    { variable: "environ", holds: "strings" },
    { call: list("getenv secure_getenv"), into: "return", doubt: "own-user" },
    { call: list("readline getpass readdir"), into: "return" },
    { call: "mmap", into: "return", size: 1, unless: list("MAP_ANONYMOUS MAP_ANON") },
    { call: list("ftell ftello lseek"), into: "return", gives: "size" },
    { call: list("read pread recv recvfrom readlink SSL_read"), into: 1, size: 2, gives: "count" },
    { call: "fread", into: 0, size: 1, times: 2, gives: "count" },
    { call: list("getchar getc fgetc getc_unlocked"), into: "return", gives: "byte" },
  ],
  sinks: [
    { call: list("read pread recv recvfrom readlink SSL_read"), argument: 2, use: "size", buffers: [1] },
    { call: list("write pwrite send sendto SSL_write"), argument: 2, use: "size", buffers: [1] },
    { call: list("fread fwrite"), argument: 1, times: 2, use: "size", buffers: [0] },
    { call: "fgets", argument: 1, use: "size", buffers: [0] },
    { call: list("printf vprintf warn warnx scanf"), argument: 0, use: "format", rule: "format_string" },
    {
      call: list("fprintf vfprintf dprintf vdprintf sprintf vsprintf"),
      argument: 1,
      use: "format",
      rule: "format_string",
    },
    {
      call: list("asprintf vasprintf syslog vsyslog err errx fscanf sscanf"),
      argument: 1,
      use: "format",
      rule: "format_string",
    },
    { call: list("snprintf vsnprintf"), argument: 2, use: "format", rule: "format_string" },
    { call: list("system popen execl execlp execle execv execvp execve dlopen"), argument: 0, rule: "injection" },
    // The command of `execl("/bin/sh", "sh", "-c", command, NULL)`.
    { call: list("execl execlp execle"), argument: 3, rule: "injection" },
    { call: list("sqlite3_exec sqlite3_prepare* mysql_query mysql_real_query PQexec"), argument: 1, rule: "injection" },
    {
      call: list("fopen freopen open creat opendir unlink remove rename mkdir rmdir chmod chown"),
      argument: 0,
      rule: "injection",
      isPath: true,
    },
    { call: list("rename openat"), argument: 1, rule: "injection", isPath: true },
  ],
  propagators: [
    { call: "fgets", how: "read-line", to: 0, size: 1 },
    { call: list("write pwrite send sendto SSL_write"), how: "count", size: 2 },
    { call: "gets", how: "read-line", to: 0 },
    { call: list("getline getdelim"), how: "duplicate", to: 0 },
    { call: "sqlite3_mprintf", how: "duplicate", format: 0 },
    { call: "sqlite3_snprintf", how: "format", size: 0, to: 1, format: 2 },
    { call: "recvmsg", how: "receive-message", to: 1 },
    { call: "scanf", how: "scan", format: 0 },
    { call: "fscanf", how: "scan", format: 1 },
  ],
  unfollowed: list("readv preadv recvmmsg"),
  sanitizers: [
    { call: list("mysql_real_escape_string PQescapeStringConn"), into: 1 },
    { call: list("PQescapeLiteral PQescapeIdentifier") },
  ],
  harmless: list("sqlite3_bind_* sqlite3_free stat lstat access fseek getopt getopt_long socket bind listen accept"),
};
