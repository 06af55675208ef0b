#include "base/typography.h"

#include <string.h>

#include "base/memory.h"

static const struct {
    const char *fancy, *plain;
} replacements[] = {
    {"\u00a0", " "},  {"\u2002", " "},  {"\u2003", " "},  {"\u2007", " "},  {"\u2009", " "},
    {"\u202f", " "},  {"\u3000", " "},  {"\u200b", ""},   {"\u200e", ""},   {"\u200f", ""},
    {"\ufeff", ""},   {"\u2212", "-"},  {"\u2010", "-"},  {"\u2011", "-"},  {"\u2013", "-"},
    {"\u2018", "'"},  {"\u2019", "'"},  {"\u201c", "\""}, {"\u201d", "\""}, {"\u201e", "\""},
    {"\u00b5", "u"},  {"\u03bc", "u"},  {"\u00b7", "*"},  {"\u22c5", "*"},  {"\u00d7", "*"},
    {"\u207b", "^-"}, {"\u00b9", "^1"}, {"\u00b2", "^2"}, {"\u00b3", "^3"}, {"\u2074", "^4"},
};

void plain_typography(char *text)
{
    char *out = text;
    while (*text) {
        size_t i = (unsigned char)*text < 0xc2 ? COUNT_OF(replacements) : 0;
        while (i < COUNT_OF(replacements) &&
               strncmp(text, replacements[i].fancy, strlen(replacements[i].fancy)) != 0)
            i++;
        if (i == COUNT_OF(replacements)) {
            *out++ = *text++;
            continue;
        }
        text += strlen(replacements[i].fancy);
        for (const char *plain = replacements[i].plain; *plain; plain++)
            *out++ = *plain;
    }
    *out = '\0';
}
