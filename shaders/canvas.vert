layout(location = 0) in vec4 corner; // in pixels; then within the shape, or within the glyph atlas
layout(location = 1) in vec4 form;   // half width, half height, corner radius, outline width
layout(location = 2) in uint colour;

out vec2 place;
flat out vec4 shape, ink;

void main()
{
    gl_Position = to_clip(corner.xy);
    place = corner.zw;
    shape = form;
    ink = unpack_colour(colour);
    ink.rgb *= ink.a;
}
