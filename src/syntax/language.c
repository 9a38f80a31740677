#include "syntax/grammar.h"

const struct TSLanguage *tree_sitter_c(void);
const struct TSLanguage *tree_sitter_cpp(void);
const struct TSLanguage *tree_sitter_go(void);
const struct TSLanguage *tree_sitter_java(void);
const struct TSLanguage *tree_sitter_javascript(void);
const struct TSLanguage *tree_sitter_python(void);
const struct TSLanguage *tree_sitter_rust(void);
const struct TSLanguage *tree_sitter_tsx(void);
const struct TSLanguage *tree_sitter_typescript(void);

/* NOLINTBEGIN(bugprone-suspicious-missing-comma): long lists are wrapped. */

static const char *const c_keywords[KEYWORD_MAX + 1] = {
	[2] = "do if",
	[3] = "for int",
	[4] = "NULL auto bool case char else enum goto long true void",
	[5] = "_Bool break const false float short union while",
	[6] = "double extern inline int8_t return signed size_t sizeof static struct switch "
	      "typeof",
	[7] = "_Atomic default int16_t int32_t int64_t ssize_t typedef uint8_t",
	[8] = "_Generic continue intptr_t register restrict uint16_t uint32_t uint64_t unsigned "
	      "volatile",
	[9] = "_Noreturn ptrdiff_t uintptr_t",
	[13] = "_Thread_local __attribute__",
	[14] = "_Static_assert",
};

static const char *const cpp_keywords[KEYWORD_MAX + 1] = {
	[2] = "do if",
	[3] = "for int new try",
	[4] = "NULL auto bool case char else enum goto long this true void",
	[5] = "_Bool break catch class const false final float short throw union using while",
	[6] = "delete double extern friend inline int8_t public return signed size_t sizeof "
	      "static struct switch typeid typeof",
	[7] = "_Atomic alignas alignof concept default int16_t int32_t int64_t mutable nullptr "
	      "private ssize_t typedef uint8_t virtual wchar_t",
	[8] = "_Generic co_await co_yield continue decltype explicit intptr_t noexcept operator "
	      "override register requires restrict template typename uint16_t uint32_t uint64_t "
	      "unsigned volatile",
	[9] = "_Noreturn co_return consteval constexpr namespace protected ptrdiff_t uintptr_t",
	[10] = "const_cast",
	[11] = "static_cast",
	[12] = "dynamic_cast thread_local",
	[13] = "_Thread_local __attribute__ static_assert",
	[14] = "_Static_assert",
	[16] = "reinterpret_cast",
};

static const char *const java_keywords[KEYWORD_MAX + 1] = {
	[2] = "do if",
	[3] = "for int new try var",
	[4] = "byte case char else enum goto long null this true void",
	[5] = "break catch class const false final float short super throw while",
	[6] = "assert double import native public return static switch throws",
	[7] = "boolean default extends finally package private",
	[8] = "abstract continue strictfp volatile",
	[9] = "interface protected transient",
	[10] = "implements instanceof",
	[12] = "synchronized",
};

static const char *const python_keywords[KEYWORD_MAX + 1] = {
	[2] = "as if in is or",
	[3] = "and def del for int not str try",
	[4] = "None True bool elif else from pass self with",
	[5] = "False async await break bytes class float raise while yield",
	[6] = "assert except global import lambda return",
	[7] = "finally",
	[8] = "continue nonlocal",
};

static const char *const go_keywords[KEYWORD_MAX + 1] = {
	[2] = "go if",
	[3] = "any for int map nil var",
	[4] = "bool byte case chan else func goto int8 iota rune true type uint",
	[5] = "break const defer error false int16 int32 int64 range uint8",
	[6] = "import return select string struct switch uint16 uint32 uint64",
	[7] = "default float32 float64 package uintptr",
	[8] = "continue",
	[9] = "interface",
	[11] = "fallthrough",
};

static const char *const rust_keywords[KEYWORD_MAX + 1] = {
	[2] = "as fn i8 if in u8",
	[3] = "dyn f32 f64 for i16 i32 i64 let mod mut pub ref str u16 u32 u64 use",
	[4] = "Self bool char else enum i128 impl loop move self true type u128",
	[5] = "async await break const crate false isize match super trait usize where while",
	[6] = "extern return static struct unsafe",
	[8] = "continue",
};

static const char *const javascript_keywords[KEYWORD_MAX + 1] = {
	[2] = "do if in of",
	[3] = "for let new try var",
	[4] = "case else null this true void with",
	[5] = "async await break catch class const false super throw while yield",
	[6] = "delete export import return static switch typeof",
	[7] = "default extends finally",
	[8] = "continue debugger function",
	[9] = "undefined",
	[10] = "instanceof",
};

static const char *const typescript_keywords[KEYWORD_MAX + 1] = {
	[2] = "as do if in of",
	[3] = "any for let new try var",
	[4] = "case else enum null this true void with",
	[5] = "async await break catch class const false keyof never super throw while yield",
	[6] = "delete export import number public return static string switch typeof",
	[7] = "boolean declare default extends finally private unknown",
	[8] = "abstract continue debugger function readonly",
	[9] = "interface namespace protected undefined",
	[10] = "implements instanceof",
};

/* With C++, whose grammar extends it. */
static const char *const c_roles[ROLE_COUNT] = {
	[ROLE_COMMENT] = "comment",
	[ROLE_BLOCK] = "compound_statement field_declaration_list enumerator_list "
		       "initializer_list declaration_list",
	[ROLE_FUNCTION] = "function_definition",
	[ROLE_LAMBDA] = "lambda_expression",
	[ROLE_TYPE] = "struct_specifier union_specifier enum_specifier class_specifier",
	[ROLE_MACRO] = "preproc_def preproc_function_def",
	[ROLE_DECLARATION] = "declaration type_definition alias_declaration",
	[ROLE_STATEMENT] = "expression_statement field_declaration enumerator preproc_include "
			   "preproc_call using_declaration static_assert_declaration "
			   "co_yield_statement",
	[ROLE_RETURN] = "return_statement co_return_statement",
	[ROLE_THROW] = "throw_statement",
	[ROLE_BREAK] = "break_statement",
	[ROLE_CONTINUE] = "continue_statement",
	[ROLE_GOTO] = "goto_statement",
	[ROLE_IF] = "if_statement",
	[ROLE_LOOP] = "for_statement while_statement for_range_loop",
	[ROLE_DO] = "do_statement",
	[ROLE_SWITCH] = "switch_statement",
	[ROLE_CATCH] = "catch_clause seh_except_clause",
	[ROLE_TRY] = "try_statement seh_try_statement",
	[ROLE_ELSE] = "else_clause",
	[ROLE_CASE] = "case_statement",
	[ROLE_FINALLY] = "seh_finally_clause",
	[ROLE_LABEL] = "labeled_statement",
	[ROLE_TABLE] = "initializer_list field_declaration_list enumerator_list",
	[ROLE_NAME] = "identifier this",
	[ROLE_MEMBER] = "field_expression",
	[ROLE_CALL] = "call_expression",
	[ROLE_ASSIGNMENT] = "assignment_expression",
	[ROLE_UPDATE] = "update_expression",
	[ROLE_BINDING] = "init_declarator",
};

static const char *const java_roles[ROLE_COUNT] = {
	[ROLE_COMMENT] = "line_comment block_comment",
	[ROLE_BLOCK] = "block constructor_body class_body interface_body enum_body "
		       "annotation_type_body switch_block array_initializer",
	[ROLE_FUNCTION] = "method_declaration constructor_declaration "
			  "compact_constructor_declaration",
	[ROLE_LAMBDA] = "lambda_expression",
	[ROLE_TYPE] = "class_declaration interface_declaration enum_declaration "
		      "record_declaration annotation_type_declaration",
	[ROLE_DECLARATION] = "field_declaration constant_declaration local_variable_declaration",
	[ROLE_STATEMENT] = "expression_statement assert_statement explicit_constructor_invocation "
			   "import_declaration package_declaration enum_constant",
	[ROLE_RETURN] = "return_statement",
	[ROLE_THROW] = "throw_statement",
	[ROLE_BREAK] = "break_statement yield_statement",
	[ROLE_CONTINUE] = "continue_statement",
	[ROLE_IF] = "if_statement",
	[ROLE_LOOP] = "for_statement enhanced_for_statement while_statement",
	[ROLE_DO] = "do_statement",
	[ROLE_SWITCH] = "switch_expression",
	[ROLE_CATCH] = "catch_clause",
	[ROLE_WITH] = "synchronized_statement",
	[ROLE_TRY] = "try_statement try_with_resources_statement",
	[ROLE_CASE] = "switch_block_statement_group",
	[ROLE_ARM] = "switch_rule",
	[ROLE_FINALLY] = "finally_clause",
	[ROLE_LABEL] = "labeled_statement",
	[ROLE_TABLE] = "array_initializer",
	[ROLE_NAME] = "identifier",
	[ROLE_MEMBER] = "field_access",
	[ROLE_CALL] = "method_invocation object_creation_expression",
	[ROLE_ASSIGNMENT] = "assignment_expression",
	[ROLE_UPDATE] = "update_expression",
	[ROLE_BINDING] = "variable_declarator resource catch_formal_parameter",
};

static const char *const python_roles[ROLE_COUNT] = {
	[ROLE_COMMENT] = "comment",
	[ROLE_BLOCK] = "block",
	[ROLE_FUNCTION] = "function_definition",
	[ROLE_TYPE] = "class_definition",
	[ROLE_STATEMENT] = "expression_statement assert_statement delete_statement pass_statement "
			   "global_statement nonlocal_statement import_statement "
			   "import_from_statement future_import_statement print_statement "
			   "exec_statement type_alias_statement decorator",
	[ROLE_RETURN] = "return_statement",
	[ROLE_THROW] = "raise_statement",
	[ROLE_BREAK] = "break_statement",
	[ROLE_CONTINUE] = "continue_statement",
	[ROLE_IF] = "if_statement elif_clause",
	[ROLE_LOOP] = "for_statement while_statement",
	[ROLE_SWITCH] = "match_statement",
	[ROLE_CATCH] = "except_clause",
	[ROLE_WITH] = "with_statement",
	[ROLE_TRY] = "try_statement",
	[ROLE_ELSE] = "else_clause",
	[ROLE_ARM] = "case_clause",
	[ROLE_FINALLY] = "finally_clause",
	[ROLE_NAME] = "identifier",
	[ROLE_MEMBER] = "attribute",
	[ROLE_CALL] = "call",
	[ROLE_ASSIGNMENT] = "assignment augmented_assignment",
	[ROLE_BINDING] = "named_expression as_pattern_target",
};

static const char *const go_roles[ROLE_COUNT] = {
	[ROLE_COMMENT] = "comment",
	[ROLE_BLOCK] = "block field_declaration_list literal_value",
	[ROLE_FUNCTION] = "function_declaration method_declaration",
	[ROLE_LAMBDA] = "func_literal",
	[ROLE_DECLARATION] = "var_spec const_spec type_spec",
	[ROLE_STATEMENT] = "expression_statement assignment_statement short_var_declaration "
			   "inc_statement dec_statement send_statement go_statement "
			   "defer_statement field_declaration import_spec package_clause",
	[ROLE_RETURN] = "return_statement",
	[ROLE_BREAK] = "break_statement",
	[ROLE_CONTINUE] = "continue_statement",
	[ROLE_GOTO] = "goto_statement",
	[ROLE_FALLTHROUGH] = "fallthrough_statement",
	[ROLE_IF] = "if_statement",
	[ROLE_LOOP] = "for_statement",
	[ROLE_SWITCH] = "expression_switch_statement type_switch_statement select_statement",
	[ROLE_CASE] = "expression_case type_case communication_case default_case",
	[ROLE_LABEL] = "labeled_statement",
	[ROLE_SEQUENCE] = "statement_list",
	[ROLE_TABLE] = "literal_value field_declaration_list",
	[ROLE_NAME] = "identifier",
	[ROLE_MEMBER] = "selector_expression",
	[ROLE_CALL] = "call_expression",
	[ROLE_ASSIGNMENT] = "assignment_statement",
	[ROLE_UPDATE] = "inc_statement dec_statement",
	[ROLE_BINDING] = "short_var_declaration var_spec const_spec range_clause "
			 "receive_statement",
};

static const char *const rust_roles[ROLE_COUNT] = {
	[ROLE_COMMENT] = "line_comment block_comment",
	[ROLE_BLOCK] = "block match_block declaration_list field_declaration_list "
		       "enum_variant_list",
	[ROLE_FUNCTION] = "function_item",
	[ROLE_LAMBDA] = "closure_expression",
	[ROLE_TYPE] = "struct_item enum_item union_item trait_item impl_item",
	[ROLE_MACRO] = "macro_definition",
	[ROLE_DECLARATION] = "const_item static_item type_item",
	[ROLE_STATEMENT] = "expression_statement let_declaration use_declaration "
			   "field_declaration enum_variant function_signature_item attribute_item",
	[ROLE_RETURN] = "return_expression",
	[ROLE_BREAK] = "break_expression",
	[ROLE_CONTINUE] = "continue_expression",
	[ROLE_IF] = "if_expression",
	[ROLE_LOOP] = "for_expression while_expression loop_expression",
	[ROLE_SWITCH] = "match_expression",
	[ROLE_WITH] = "unsafe_block",
	[ROLE_ELSE] = "else_clause",
	[ROLE_ARM] = "match_arm",
	[ROLE_NAME] = "identifier self",
	[ROLE_MEMBER] = "field_expression",
	[ROLE_CALL] = "call_expression macro_invocation",
	[ROLE_ASSIGNMENT] = "assignment_expression compound_assignment_expr",
	[ROLE_BINDING] = "let_declaration let_condition",
};

/* With TypeScript, whose grammar extends it. */
static const char *const javascript_roles[ROLE_COUNT] = {
	[ROLE_COMMENT] = "comment",
	[ROLE_BLOCK] = "statement_block class_body switch_body interface_body enum_body object",
	[ROLE_FUNCTION] = "function_declaration generator_function_declaration method_definition",
	[ROLE_LAMBDA] = "arrow_function function_expression generator_function",
	[ROLE_TYPE] = "class_declaration abstract_class_declaration class interface_declaration "
		      "enum_declaration",
	[ROLE_DECLARATION] = "lexical_declaration variable_declaration type_alias_declaration",
	[ROLE_STATEMENT] = "expression_statement import_statement debugger_statement "
			   "field_definition public_field_definition property_signature "
			   "method_signature function_signature",
	[ROLE_RETURN] = "return_statement",
	[ROLE_THROW] = "throw_statement",
	[ROLE_BREAK] = "break_statement",
	[ROLE_CONTINUE] = "continue_statement",
	[ROLE_IF] = "if_statement",
	[ROLE_LOOP] = "for_statement for_in_statement while_statement",
	[ROLE_DO] = "do_statement",
	[ROLE_SWITCH] = "switch_statement",
	[ROLE_CATCH] = "catch_clause",
	[ROLE_WITH] = "with_statement",
	[ROLE_TRY] = "try_statement",
	[ROLE_ELSE] = "else_clause",
	[ROLE_CASE] = "switch_case switch_default",
	[ROLE_FINALLY] = "finally_clause",
	[ROLE_LABEL] = "labeled_statement",
	[ROLE_TABLE] = "object",
	[ROLE_NAME] = "identifier this shorthand_property_identifier "
		      "shorthand_property_identifier_pattern",
	[ROLE_MEMBER] = "member_expression",
	[ROLE_CALL] = "call_expression new_expression",
	[ROLE_ASSIGNMENT] = "assignment_expression augmented_assignment_expression",
	[ROLE_UPDATE] = "update_expression",
	[ROLE_BINDING] = "variable_declarator",
};

/* NOLINTEND(bugprone-suspicious-missing-comma) */

enum {
	C_FAMILY = TRAIT_SLASH_COMMENTS | TRAIT_PREPROCESSOR | TRAIT_FALLS_THROUGH,
	JAVASCRIPT_FAMILY = TRAIT_SLASH_COMMENTS | TRAIT_QUOTED_STRINGS | TRAIT_TEMPLATES |
			    TRAIT_REGEXES | TRAIT_FALLS_THROUGH,
};

const struct language languages[] = {
	{ "C", "c", C_FAMILY | TRAIT_PLAIN_HEADS, "L u U u8", c_keywords, tree_sitter_c, c_roles },
	{ "C header", "h",
	  C_FAMILY | TRAIT_PLAIN_HEADS | TRAIT_DELIMITED_RAW | TRAIT_MAYBE_CPLUSPLUS, "L u U u8 R",
	  c_keywords, tree_sitter_c, c_roles },
	{ "C++", "cc cpp cxx c++ C hh hpp hxx h++ ipp tcc inl", C_FAMILY | TRAIT_DELIMITED_RAW,
	  "L u U u8 R LR uR UR u8R", cpp_keywords, tree_sitter_cpp, c_roles },
	{ "Java", "java", TRAIT_SLASH_COMMENTS | TRAIT_TRIPLE_QUOTES | TRAIT_FALLS_THROUGH, "",
	  java_keywords, tree_sitter_java, java_roles },
	{ "Python", "py pyi pyw",
	  TRAIT_HASH_COMMENTS | TRAIT_QUOTED_STRINGS | TRAIT_TRIPLE_QUOTES | TRAIT_INDENTED,
	  "r b f u t R B F U rb br rf fr", python_keywords, tree_sitter_python, python_roles },
	{ "Go", "go", TRAIT_SLASH_COMMENTS | TRAIT_RAW_BACKTICKS, "", go_keywords, tree_sitter_go,
	  go_roles },
	{ "Rust", "rs",
	  TRAIT_SLASH_COMMENTS | TRAIT_NESTED_COMMENTS | TRAIT_FENCED_RAW | TRAIT_LONG_STRINGS,
	  "r b c br cr", rust_keywords, tree_sitter_rust, rust_roles },
	{ "JavaScript", "js jsx mjs cjs", JAVASCRIPT_FAMILY, "", javascript_keywords,
	  tree_sitter_javascript, javascript_roles },
	{ "TypeScript", "ts mts cts", JAVASCRIPT_FAMILY, "", typescript_keywords,
	  tree_sitter_typescript, javascript_roles },
	{ "TSX", "tsx", JAVASCRIPT_FAMILY, "", typescript_keywords, tree_sitter_tsx,
	  javascript_roles },
	{ 0 },
};

bool list_has(const char *list, struct span word)
{
	for (struct span rest = span_of(list ? list : ""); rest.len;)
		if (span_equal(span_cut(&rest, ' '), word))
			return true;
	return false;
}

const struct language *language_of_path(const char *path)
{
	const char *dot = strrchr(path, '.');

	for (const struct language *language = languages; dot && language->name; language++)
		if (list_has(language->endings, span_of(dot + 1)))
			return language;
	return NULL;
}

const char *language_name(const struct language *language)
{
	return language->name;
}
