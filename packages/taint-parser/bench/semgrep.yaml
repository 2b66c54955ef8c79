# Kit's two sets of rules, as far as semgrep's taint mode can say them.
rules:
  - id: weak_input_validation
    mode: taint
    languages: [c]
    severity: WARNING
    message: An untrusted number sizes or indexes memory.
    paths: { include: ["optee-*"] }
    pattern-sources:
      - pattern-either: [pattern: $P.value.$F, pattern: $P->value.$F, pattern: $P.memref.size, pattern: $P->memref.size]
    pattern-sanitizers: &bounds
      - pattern-either: [pattern: "MIN(...)", pattern: $X % $N, pattern: $X & $N]
      - by-side-effect: true
        patterns:
          - pattern-either:
              - pattern: if (<... $X > $N ...>) { ... return ...; }
              - pattern: if (<... $X >= $N ...>) { ... return ...; }
              - pattern: if (<... $X != $N ...>) { ... return ...; }
              - pattern: if (<... $X > $N ...>) return $R;
              - pattern: if (<... $X >= $N ...>) return $R;
              - pattern: if (<... $X != $N ...>) return $R;
              - pattern: if (<... $X > $N ...>) goto $L;
              - pattern: if (<... $X < $N ...>) $S;
          - focus-metavariable: $X
    pattern-sinks: &sizes
      - patterns:
          - pattern-either:
              - pattern: $A[$N]
              - pattern: TEE_MemMove($A, $B, $N)
              - pattern: TEE_MemFill($A, $B, $N)
              - pattern: TEE_Malloc($N, ...)
              - pattern: memcpy($A, $B, $N)
              - pattern: memmove($A, $B, $N)
              - pattern: memset($A, $B, $N)
              - pattern: strncpy($A, $B, $N)
              - pattern: malloc($N)
              - pattern: strcpy($A, $N)
              - pattern: strcat($A, $N)
              - pattern: sprintf($A, $B, ..., $N, ...)
              - pattern: for (...; $I < $N; ...) $S;
          - focus-metavariable: $N
  - id: unencrypted_output
    mode: taint
    languages: [c]
    severity: WARNING
    message: A secret is written to a parameter.
    paths: { include: ["optee-*"] }
    pattern-sources:
      - patterns:
          - pattern: $NAME
          - metavariable-regex: { metavariable: $NAME, regex: '(?i)^(\w*_)?(key|secret|password|pin|token|seed)$' }
      - by-side-effect: true
        patterns:
          - pattern-either:
              - pattern: TEE_ReadObjectData($O, $X, ...)
              - pattern: TEE_GetObjectBufferAttribute($O, $A, $X, ...)
          - focus-metavariable: $X
    pattern-propagators: &copies
      - { pattern: "TEE_MemMove($TO, $FROM, ...)", from: $FROM, to: $TO }
      - { pattern: "memcpy($TO, $FROM, ...)", from: $FROM, to: $TO }
      - { pattern: "strcpy($TO, $FROM)", from: $FROM, to: $TO }
      - { pattern: "strcat($TO, $FROM)", from: $FROM, to: $TO }
      - { pattern: "snprintf($TO, $N, $F, ..., $FROM, ...)", from: $FROM, to: $TO }
    pattern-sanitizers: [pattern: sizeof(...), pattern: strlen(...)]
    pattern-sinks:
      - patterns:
          - pattern-either:
              - pattern: $F($P.memref.buffer, $X, ...)
              - pattern: snprintf($P.memref.buffer, ..., $X, ...)
              - pattern: $P.value.$V = $X
          - focus-metavariable: $X
  - id: shared_memory_overwrite
    mode: taint
    languages: [c]
    severity: WARNING
    message: Shared memory is compared in place.
    paths: { include: ["optee-*"] }
    pattern-sources: [pattern: $P.memref.buffer, pattern: $P->memref.buffer]
    pattern-sinks: [pattern: TEE_MemCompare(...), pattern: memcmp(...), pattern: strcmp(...), pattern: strncmp(...)]
  - id: buffer_overflow
    mode: taint
    languages: [c]
    severity: WARNING
    message: Untrusted data sizes or indexes memory.
    paths: { exclude: ["optee-*"] }
    pattern-sources: &inputs
      - pattern-either: [pattern: argv, pattern: optarg, pattern: getenv(...), pattern: getchar()]
      - by-side-effect: true
        patterns:
          - pattern-either:
              - pattern: fgets($X, ...)
              - pattern: fread($X, ...)
              - pattern: read($F, $X, ...)
              - pattern: recv($F, $X, ...)
          - focus-metavariable: $X
    pattern-propagators: *copies
    pattern-sanitizers: *bounds
    pattern-sinks: *sizes
  - id: injection
    mode: taint
    languages: [c]
    severity: WARNING
    message: Untrusted text is a command, a path or a format.
    paths: { exclude: ["optee-*"] }
    pattern-sources: *inputs
    pattern-propagators: *copies
    pattern-sanitizers: [pattern: atoi(...), pattern: strtol(...), pattern: strtoul(...)]
    pattern-sinks:
      - patterns:
          - pattern-either:
              - pattern: system($X)
              - pattern: popen($X, ...)
              - pattern: fopen($X, ...)
              - pattern: open($X, ...)
              - pattern: unlink($X)
              - pattern: printf($X, ...)
              - pattern: fprintf($F, $X, ...)
              - pattern: syslog($F, $X, ...)
              - pattern: snprintf($F, $N, $X, ...)
          - focus-metavariable: $X
