# Debian wants the man page and the changelog compressed. CPack runs this on the tree that it packs.
set(share "${CPACK_TEMPORARY_DIRECTORY}/usr/share")
file(RENAME "${share}/doc/le1-dse/CHANGELOG.md" "${share}/doc/le1-dse/changelog")
execute_process(COMMAND gzip -9n "${share}/doc/le1-dse/changelog" "${share}/man/man1/le1-dse.1"
                COMMAND_ERROR_IS_FATAL ANY)
