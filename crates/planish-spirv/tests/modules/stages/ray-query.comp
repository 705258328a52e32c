// A ray query is a variable that no pass looks into.
// keeps: OpRayQueryInitializeKHR
// keeps: OpRayQueryProceedKHR
// keeps: OpRayQueryGetIntersectionTKHR
#version 460
#extension GL_EXT_ray_query : require
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) buffer Result { float reach; };

void main() {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, 0, 0xFF, vec3(0), 0.0, vec3(0, 0, 1), 100.0);
    while (rayQueryProceedEXT(query)) {}
    reach = rayQueryGetIntersectionTEXT(query, true);
}
