const words = (list: string): ReadonlySet<string> => new Set(list.split(" "));

export const TYPES = words(
  "void char short int long float double signed unsigned bool _Bool auto const volatile struct union enum extern static register inline",
);

/** Words that brackets may follow and that name no function. */
export const NOT_CALLABLE = words(
  "if else for while do switch case return sizeof typeof __typeof __typeof__ alignof _Alignof __alignof__ alignas _Alignas _Atomic _Generic " +
    "_Static_assert static_assert _Pragma __pragma __attribute__ __attribute __declspec asm __asm __asm__ __volatile__ __extension__ __except " +
    "decltype noexcept constexpr typedef goto",
);

/** These are plain names in C. */
export const NOT_CALLABLE_IN_CPP = words(
  "catch throw requires explicit typeid new delete static_cast dynamic_cast const_cast reinterpret_cast co_return co_await co_yield and or not operator",
);

/** Words that an expression may follow. After any other, `name(` is a declaration. */
export const BEFORE_EXPRESSION = words(
  "return else do case sizeof throw new delete co_return co_await co_yield and or not __extension__ emit",
);

export function isCallable(word: string, cpp: boolean): boolean {
  return !TYPES.has(word) && !NOT_CALLABLE.has(word) && !(cpp && NOT_CALLABLE_IN_CPP.has(word));
}
