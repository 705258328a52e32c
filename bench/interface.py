"""What a pipeline must provide for a compute or fragment shader: descriptors, inputs and colour targets."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .spirv import Module, Op

# SPIR-V's execution models, storage classes and decorations.
FRAGMENT, COMPUTE = 4, 5
INPUT, OUTPUT, STORAGE = 1, 3, 12
BUFFER_BLOCK, LOCATION, BINDING, SET = 3, 30, 33, 34
# VkDescriptorType
SAMPLER, COMBINED_IMAGE_SAMPLER, SAMPLED_IMAGE, STORAGE_IMAGE, UNIFORM_BUFFER, STORAGE_BUFFER = 0, 1, 2, 3, 6, 7

UNSIZED_COUNT = 16  # descriptors for an array with no length


class Unsupported(Exception):
    """No pipeline is made for this shader."""


@dataclass
class Interface:
    is_fragment: bool
    entry_point: str
    descriptors: dict[tuple[int, int], tuple[int, int]]  # set and binding: type and count
    inputs: dict[int, str]  # location: GLSL's vector of four such scalars
    outputs: dict[int, str]


def interface(path: Path) -> Interface:
    module = Module(path)
    if len(module.entry_points) != 1 or module.entry_points[0][0] not in (FRAGMENT, COMPUTE):
        raise Unsupported
    model, name = module.entry_points[0]
    ports = (dict(locations(module, storage)) for storage in (INPUT, OUTPUT))
    return Interface(model == FRAGMENT, name, dict(descriptors(module)), *ports)


def descriptors(module: Module) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
    for variable, storage, type_id in module.variables:
        decorations, count = module.decorations[variable], 1
        if BINDING not in decorations:
            continue
        op, *operands = module.types.get(type_id, (0,))
        if op in (Op.TypeArray, Op.TypeRuntimeArray):
            count = module.constants.get(operands[1], 1) if op == Op.TypeArray else UNSIZED_COUNT
            type_id = operands[0]
        yield (decorations.get(SET, 0), decorations[BINDING]), (descriptor_type(module, storage, type_id), count)


def descriptor_type(module: Module, storage: int, type_id: int) -> int:
    match module.types.get(type_id):
        case (Op.TypeStruct, *_):
            is_writable = storage == STORAGE or BUFFER_BLOCK in module.decorations[type_id]
            return STORAGE_BUFFER if is_writable else UNIFORM_BUFFER
        case (Op.TypeSampler,):
            return SAMPLER
        case (Op.TypeSampledImage, _):
            return COMBINED_IMAGE_SAMPLER
        case (Op.TypeImage, _, dim, _, _, _, sampled, *_) if dim <= 3:  # 1D, 2D, 3D or cube
            return STORAGE_IMAGE if sampled == 2 else SAMPLED_IMAGE
    raise Unsupported


def locations(module: Module, storage: int) -> Iterator[tuple[int, str]]:
    for variable, its_storage, type_id in module.variables:
        if its_storage == storage and LOCATION in module.decorations[variable]:
            op, *members = module.types[type_id]
            types = members if op == Op.TypeStruct else [type_id]
            yield from enumerate((vector(module, member) for member in types), module.decorations[variable][LOCATION])


def vector(module: Module, type_id: int) -> str:
    match module.types.get(type_id):
        case (Op.TypeVector, scalar, _):
            return vector(module, scalar)
        case (Op.TypeFloat, _):
            return "vec4"
        case (Op.TypeInt, _, is_signed):
            return "ivec4" if is_signed else "uvec4"
    raise Unsupported
