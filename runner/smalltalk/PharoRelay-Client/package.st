Package { #name : 'PharoRelay-Client' }
