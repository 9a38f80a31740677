#include "syntax/literals.h"
#include "syntax/tables.h"

const struct TSLanguage *tree_sitter_bash(void);
const struct TSLanguage *tree_sitter_c(void);
const struct TSLanguage *tree_sitter_c_sharp(void);
const struct TSLanguage *tree_sitter_cpp(void);
const struct TSLanguage *tree_sitter_go(void);
const struct TSLanguage *tree_sitter_java(void);
const struct TSLanguage *tree_sitter_javascript(void);
const struct TSLanguage *tree_sitter_php(void);
const struct TSLanguage *tree_sitter_php_only(void);
const struct TSLanguage *tree_sitter_python(void);
const struct TSLanguage *tree_sitter_ruby(void);
const struct TSLanguage *tree_sitter_rust(void);
const struct TSLanguage *tree_sitter_tsx(void);
const struct TSLanguage *tree_sitter_typescript(void);

enum {
	C_FAMILY = TRAIT_SLASH_COMMENTS | TRAIT_PREPROCESSOR | TRAIT_FALLS_THROUGH,
	JAVASCRIPT_FAMILY =
		TRAIT_SLASH_COMMENTS | TRAIT_QUOTED_STRINGS | TRAIT_TEMPLATES | TRAIT_FALLS_THROUGH,
	SCRIPT_FAMILY = TRAIT_HASH_COMMENTS | TRAIT_QUOTED_STRINGS | TRAIT_FUNCTION_SCOPE,
	PHP_FAMILY = SCRIPT_FAMILY | TRAIT_SLASH_COMMENTS | TRAIT_FALLS_THROUGH,
};

const struct language languages[] = {
	{ "C", "c", C_FAMILY | TRAIT_PLAIN_HEADS | TRAIT_SHORT_STRINGS, "L u U u8", c_keywords,
	  tree_sitter_c, c_roles },
	{ "C header", "h",
	  C_FAMILY | TRAIT_PLAIN_HEADS | TRAIT_DELIMITED_RAW | TRAIT_MAYBE_CPLUSPLUS, "L u U u8 R",
	  c_keywords, tree_sitter_c, c_roles },
	{ "C++", "cc cpp cxx c++ C hh hpp hxx h++ ipp tcc inl", C_FAMILY | TRAIT_DELIMITED_RAW,
	  "L u U u8 R LR uR UR u8R", cpp_keywords, tree_sitter_cpp, c_roles },
	{ "Java", "java", TRAIT_SLASH_COMMENTS | TRAIT_TRIPLE_QUOTES | TRAIT_FALLS_THROUGH, "",
	  java_keywords, tree_sitter_java, java_roles },
	{ "Python", "py pyi pyw", SCRIPT_FAMILY | TRAIT_TRIPLE_QUOTES | TRAIT_INDENTED,
	  "r b f u t R B F U rb br rf fr", python_keywords, tree_sitter_python, python_roles },
	{ "Go", "go", TRAIT_SLASH_COMMENTS | TRAIT_RAW_BACKTICKS, "", go_keywords, tree_sitter_go,
	  go_roles },
	{ "Rust", "rs",
	  TRAIT_SLASH_COMMENTS | TRAIT_NESTED_COMMENTS | TRAIT_FENCED_RAW | TRAIT_LONG_STRINGS,
	  "r b c br cr", rust_keywords, tree_sitter_rust, rust_roles },
	{ "JavaScript", "js jsx mjs cjs", JAVASCRIPT_FAMILY, "", javascript_keywords,
	  tree_sitter_javascript, javascript_roles, skip_javascript_literal },
	{ "TypeScript", "ts mts cts", JAVASCRIPT_FAMILY, "", typescript_keywords,
	  tree_sitter_typescript, javascript_roles, skip_javascript_literal },
	{ "TSX", "tsx", JAVASCRIPT_FAMILY, "", typescript_keywords, tree_sitter_tsx,
	  javascript_roles, skip_javascript_literal },
	{ "Ruby", "rb rake gemspec ru jbuilder", SCRIPT_FAMILY | TRAIT_WORD_BLOCKS, "",
	  ruby_keywords, tree_sitter_ruby, ruby_roles, skip_ruby_literal,
	  "Rakefile Gemfile Guardfile Capfile Vagrantfile Podfile Fastfile Brewfile",
	  ruby_commands },
	{ "PHP", "php php3 php4 php5", PHP_FAMILY | TRAIT_MAYBE_TEMPLATE, "", php_keywords,
	  tree_sitter_php_only, php_roles, skip_php_literal },
	{ "PHP template", "phtml", PHP_FAMILY | TRAIT_UNCUT, "", php_keywords, tree_sitter_php,
	  php_roles, skip_php_literal },
	{ "C#", "cs csx", TRAIT_SLASH_COMMENTS | TRAIT_FALLS_THROUGH, "", csharp_keywords,
	  tree_sitter_c_sharp, csharp_roles, skip_csharp_literal },
	{ "Shell", "sh bash ksh bats ebuild eclass",
	  SCRIPT_FAMILY | TRAIT_WORD_BLOCKS | TRAIT_SPACED_WORDS, "", shell_keywords,
	  tree_sitter_bash, shell_roles, skip_shell_literal,
	  ".bashrc .bash_profile .profile PKGBUILD APKBUILD", shell_commands },
	{ "Notebook", "ipynb", TRAIT_UNCUT, "", python_keywords, NULL, NULL,
	  skip_notebook_literal },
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
	const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
	const char *dot = strrchr(name, '.');

	for (const struct language *language = languages; dot && language->name; language++)
		if (list_has(language->endings, span_of(dot + 1)))
			return language;
	if (dot && dot != name)
		return NULL;
	for (const struct language *language = languages; language->name; language++)
		if (list_has(language->file_names, span_of(name)))
			return language;
	return NULL;
}

const char *language_name(const struct language *language)
{
	return language->name;
}
