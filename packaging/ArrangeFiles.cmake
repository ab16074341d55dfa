# CPack runs this on the staged files, before it packs them.

# Folders would otherwise follow the builder's umask.
execute_process(COMMAND chmod -R u=rwX,go=rX ${CPACK_TEMPORARY_DIRECTORY} COMMAND_ERROR_IS_FATAL ANY)

# Debian has its own places for these.
if(CPACK_GENERATOR STREQUAL "DEB")
  set(share ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share)
  file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
  file(RENAME ${share}/doc/rendergate/LICENSE ${share}/doc/rendergate/copyright)
  execute_process(COMMAND gzip -9 --no-name ${share}/man/man1/rendergate.1 COMMAND_ERROR_IS_FATAL ANY)
endif()
