# A front for CMake that also installs what is missing. Plain CMake works too: see the README.

BUILD ?= build
JOBS ?= $(shell nproc)
CMAKE_FLAGS ?=
FUZZ_SECONDS ?= 60
# Tests that test-sanitized leaves out, as a regular expression.
SKIP ?=

tools := $(abspath $(BUILD))/venv
# Only bash expands the tilde in REPO=~/project.
repo := $(REPO:~/%=$(HOME)/%)
comma := ,
export PATH := $(tools)/bin:$(PATH)
MAKEFLAGS += --no-print-directory

# $(call compile,FOLDER,CMAKE FLAGS)
compile = cmake -S . -B $(1) --log-level=NOTICE -DCMAKE_RULE_MESSAGES=OFF \
	-DCMAKE_TARGET_MESSAGES=OFF $(2) $(CMAKE_FLAGS) && cmake --build $(1) -j $(JOBS)
# $(call compile_sanitized,FOLDER,SANITIZERS)
compile_sanitized = $(call compile,$(1),-DBUGBORN_SANITIZE=$(2) \
	-DCMAKE_C_FLAGS_RELWITHDEBINFO='-O1 -g1' \
	-DBUGBORN_GRAMMARS=$(abspath $(BUILD))/grammars/node_modules \
	-DBUGBORN_GRAMMARS_LIBRARY=$(abspath $(BUILD))/libgrammars.a)
# $(call check,FOLDER)
check = ctest --test-dir $(1) -j $(JOBS) --output-on-failure --no-tests=error

.PHONY: all demo test test-sanitized test-threads test-install test-wheel test-llm fuzz lint \
	install wheel deb clean

all:
	@scripts/setup build
	@echo 'Building $(BUILD)/bugborn'
	@$(call compile,$(BUILD),$(if $(wildcard $(BUILD)/CMakeCache.txt),,-DBUGBORN_TESTS=OFF))

demo: all
	@scripts/demo $(BUILD)/bugborn '$(repo)' '$(FIX)'

# Python's tools download while the compiler works.
test:
	@scripts/setup test
	@scripts/python-tools $(tools) & $(call compile,$(BUILD),-DBUGBORN_TESTS=ON); \
		compiled=$$?; wait $$! && exit $$compiled
	@$(call check,$(BUILD))

# These three follow `make test`.
test-sanitized:
	@$(call compile_sanitized,$(BUILD)/sanitized,address$(comma)undefined)
	@$(call check,$(BUILD)/sanitized) $(if $(SKIP),-E '$(SKIP)')

# A real repository runs outside CTest, whose time limit is too short for it.
test-threads:
	@$(call compile_sanitized,$(BUILD)/threads,thread)
	@$(call check,$(BUILD)/threads) -R '/(threads|runner|network|tracevic)_test'
	@[ -z '$(repo)' ] || BUGBORN_TEST_REPO='$(abspath $(repo))' G_SLICE=always-malloc \
		PATH='$(abspath $(BUILD))/threads':"$$PATH" python3 -B tests/e2e/threads_test.py -v

lint:
	@scripts/setup lint
	@scripts/lint $(BUILD)

# Install the last commit from its git URL, with make and with pip. Each compiles it afresh.
test-install:
	@scripts/setup test
	@tests/e2e/install_test.sh --from-git
	@scripts/test-install-python

test-wheel: wheel
	@scripts/setup test-wheel
	@scripts/test-wheel $(BUILD)/dist/*.whl

fuzz:
	@scripts/setup fuzz
	@JOBS=$(JOBS) scripts/fuzz $(FUZZ_SECONDS)

test-llm: all
	@scripts/test-llm

install: all
	@cmake --install $(BUILD)
	@[ -n '$(DESTDIR)' ] || [ "$$(id -u)" -ne 0 ] || /sbin/ldconfig

wheel:
	@scripts/setup wheel
	@scripts/wheel $(BUILD)

deb: all
	@cd $(BUILD) && cpack

clean:
	rm -rf $(BUILD)
