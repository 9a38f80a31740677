# A front for CMake that also installs what is missing. Plain CMake works too: see the README.

BUILD ?= build
JOBS ?= $(shell nproc)
CMAKE_FLAGS ?=

tools := $(abspath $(BUILD))/venv
sanitized := $(BUILD)/sanitized
export PATH := $(tools)/bin:$(PATH)
MAKEFLAGS += --no-print-directory

# $(call compile,FOLDER,CMAKE FLAGS)
compile = cmake -S . -B $(1) --log-level=NOTICE -DCMAKE_RULE_MESSAGES=OFF \
	-DCMAKE_TARGET_MESSAGES=OFF $(2) $(CMAKE_FLAGS) && cmake --build $(1) -j $(JOBS)
check = ctest --test-dir $(1) -j $(JOBS) --output-on-failure --no-tests=error

.PHONY: all demo test test-sanitized test-llm lint install deb clean

all:
	@scripts/setup build
	@echo 'Building $(BUILD)/bugborn'
	@$(call compile,$(BUILD),$(if $(wildcard $(BUILD)/CMakeCache.txt),,-DBUGBORN_TESTS=OFF))

demo: all
	@scripts/demo $(BUILD)/bugborn '$(REPO)' '$(FIX)'

test:
	@scripts/setup test
	@scripts/python-tools $(tools)
	@$(call compile,$(BUILD),-DBUGBORN_TESTS=ON)
	@$(call check,$(BUILD))

# These two follow `make test`.
test-sanitized:
	@$(call compile,$(sanitized),-DBUGBORN_SANITIZE=address$(comma)undefined \
		-DCMAKE_C_FLAGS_RELWITHDEBINFO='-O1 -g1' \
		-DBUGBORN_GRAMMARS=$(abspath $(BUILD))/grammars/node_modules)
	@$(call check,$(sanitized))

lint:
	@scripts/setup lint
	@scripts/lint $(BUILD)

test-llm: all
	@scripts/test-llm

install: all
	@cmake --install $(BUILD)

deb: all
	@cd $(BUILD) && cpack

clean:
	rm -rf $(BUILD)

comma := ,
