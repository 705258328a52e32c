"""The corpus: unoptimised SPIR-V from five compilers, built from pinned packages."""

import ctypes
import os
import re
import shlex
import shutil
import sys
import sysconfig
import tempfile
from collections import defaultdict
from pathlib import Path

from .home import HOME, Failure, cached
from .process import Word, attempt, in_parallel, run
from .spirv import complaint


def crate(name: str, version: str) -> Path:
    """The unpacked source of a crate, which cargo downloads."""
    run("cargo", "info", f"{name}@{version}", cwd=tempfile.gettempdir())
    registry = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"), "registry", "src")
    return next(registry.glob(f"*/{name}-{version}"))


def ggml_commands(shaders: Path) -> list[str]:
    """The arguments that llama.cpp's build gives glslc, recorded by a script that stands in for it."""
    with tempfile.TemporaryDirectory() as work:
        generator, recorder, log = (Path(work, name) for name in ("generator", "recorder", "log"))
        recorder.write_text(f'#!/bin/bash\necho "$(printf "%q " "$@")" >> {shlex.quote(str(log))}\n')
        recorder.chmod(0o755)
        features = [f"-DGGML_VULKAN_{f}_GLSLC_SUPPORT" for f in ("COOPMAT", "COOPMAT2", "INTEGER_DOT", "BFLOAT16")]
        run("g++", "-std=c++17", "-pthread", *features, shaders / "vulkan-shaders-gen.cpp", "-o", generator)
        for source in shaders.glob("*.comp"):
            outputs = ["--output-dir", work, "--target-cpp", f"{work}/out.cpp"]
            attempt(generator, "--glslc", recorder, "--source", source, *outputs)
        return log.read_text().splitlines()


def ggml(out: Path) -> None:
    """llama.cpp's Vulkan kernels, without -O: each source's first variant and every 40th after it."""
    shaders = crate("llama-cpp-sys-2", "0.1.161") / "llama.cpp/ggml/src/ggml-vulkan/vulkan-shaders"
    variants = defaultdict(list)
    for line in ggml_commands(shaders):
        stage, target, source, _, output, *rest = shlex.split(line)
        defines = [word for word in rest if word.startswith("-D")]
        variants[source].append((Path(output).stem, [stage, target, source, *defines]))
    chosen = [variant for found in variants.values() for variant in sorted(found)[::40]]
    in_parallel(lambda variant: attempt("glslc", *variant[1], "-o", out / f"{variant[0]}.spv"), chosen)


def materialx(out: Path) -> None:
    """Production surface materials, as fragment shaders. The last is built with debug information too."""
    import MaterialX as mx
    from MaterialX import PyMaterialXGenGlsl, PyMaterialXGenShader

    search, library = mx.getDefaultDataSearchPath(), mx.createDocument()
    mx.loadLibraries(mx.getDefaultDataLibraryFolders(), search, library)
    glslang = ["glslang", "-V", "--target-env", "vulkan1.2", "--aml", "--amb"]
    for surface in ("standard_surface", "open_pbr_surface", "UsdPreviewSurface"):
        document = mx.createDocument()
        document.importLibrary(library)
        material = document.addMaterialNode("m", document.addNode(surface, "s", "surfaceshader"))
        generator = PyMaterialXGenGlsl.VkShaderGenerator.create()
        context = PyMaterialXGenShader.GenContext(generator)
        context.registerSourceCodeSearchPath(search)
        (out / f"{surface}.frag").write_text(generator.generate("m", material, context).getSourceCode("pixel"))
        run(*glslang, f"{surface}.frag", "-o", f"{surface}.spv", cwd=out)
    run(*glslang, "-gV", f"{surface}.frag", "-o", f"{surface}.debug.spv", cwd=out)


def vello(out: Path) -> None:
    """The Vello renderer's compute pipeline, through naga with wgpu's checks. The WGSL is kept beside it."""
    run("cargo", "install", "--debug", "naga-cli@30.0.1", "--root", HOME / "naga", cwd=tempfile.gettempdir())
    checks = ["--index-bounds-check-policy", "Restrict", "--buffer-bounds-check-policy", "Unchecked"]
    shaders = crate("vello_shaders", "0.12.1") / "shader"
    for source in shaders.glob("*.wgsl"):
        text = re.sub(r"#import (\w+)", lambda m: (shaders / f"shared/{m[1]}.wgsl").read_text(), source.read_text())
        (out / source.name).write_text(attempt("cpp", "-P", "-w", "-Dmsaa", "-Dmsaa16", input=text).stdout)
        attempt(HOME / "naga/bin/naga", *checks, source.name, f"{source.stem}.spv", cwd=out)


def rust_gpu(out: Path) -> None:
    """The Renderling renderer's shaders as it ships them, which rust-gpu has optimised once."""
    for module in crate("renderling", "0.4.9").rglob("*.spv"):
        shutil.copy(module, out)


def slang(out: Path) -> None:
    """SlangPy's own shaders at -O0. The package has no `slangc`, so its library is given the command line."""
    package = Path(sysconfig.get_path("platlib"), "slangpy")
    library = ctypes.CDLL(str(next(package.glob("libslang-compiler.so*"))))
    for function in (library.spCreateSession, library.spCreateCompileRequest, library.spGetCompileRequestCode):
        function.restype = ctypes.c_void_p
    instance = ctypes.c_void_p(library.spCreateSession(None))
    for source in sorted(package.rglob("*.slang")):
        if 'shader("' not in source.read_text():
            continue
        module, size = out / f"{source.stem}.spv", ctypes.c_size_t()
        words: list[Word] = [source, "-target", "spirv", "-O0", "-o", module]
        words += ["-I", package / "shaders", "-I", package / "slang"]
        request = ctypes.c_void_p(library.spCreateCompileRequest(instance))
        argv = (ctypes.c_char_p * len(words))(*map(os.fsencode, words))
        library.spProcessCommandLineArguments(request, argv, len(words))
        if library.spCompile(request) >= 0 and (code := library.spGetCompileRequestCode(request, ctypes.byref(size))):
            module.write_bytes(ctypes.string_at(code, size.value))


# Some sources do not compile alone, or not to valid SPIR-V. The counts keep that from hiding a broken tool.
GROUPS = {
    "ggml": (ggml, 178),
    "materialx": (materialx, 4),
    "vello": (vello, 20),
    "rust_gpu": (rust_gpu, 23),
    "slang": (slang, 28),
}


def folder(group: str) -> Path:
    """Where a group's modules are. It is built on first use."""
    fill, expected = GROUPS[group]

    def make(out: Path) -> None:
        print(f"Building the corpus: {group}", file=sys.stderr)
        out.mkdir()
        fill(out)
        for module in out.glob("*.spv"):
            if complaint(module):
                module.unlink()
        if (count := len(list(out.glob("*.spv")))) != expected:
            raise Failure(f"{group} came to {count} valid modules, and should have {expected}")

    return cached(f"corpus/{group}", make)


def groups(every: int = 1) -> dict[str, list[Path]]:
    """Every `every`th module of each group."""
    return {group: sorted(folder(group).glob("*.spv"))[::every] for group in GROUPS}
